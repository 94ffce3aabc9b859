/* The order of vecadd's sizes and buffers. */
#ifndef PB_VECADD_H
#define PB_VECADD_H

enum { VECADD_N };
enum { VECADD_A, VECADD_B, VECADD_C, VECADD_BUFFERS };

#endif
