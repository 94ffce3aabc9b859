// Stands in for the console header of Windows' compilers. A program that waits for a key gets Enter at once.
#pragma once

inline int getch() {
    return '\r';
}

inline int kbhit() {
    return 1;
}

inline void clrscr() {}

#define getche getch
#define _getch getch
#define _getche getch
#define _kbhit kbhit
