// Stands in for the clocks of Windows' header. They stand still, and nothing waits.
#pragma once

typedef unsigned DWORD;
typedef long long LONGLONG;

struct LARGE_INTEGER {
    LONGLONG QuadPart;
};

inline int QueryPerformanceCounter(LARGE_INTEGER *count) {
    count->QuadPart = 1;
    return 1;
}

inline void Sleep(DWORD) {}

#define QueryPerformanceFrequency QueryPerformanceCounter
#define GetTickCount() 1U
#define GetTickCount64() 1ULL
