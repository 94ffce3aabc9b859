/* The order of transpose's sizes and buffers. The sizes are those of the input. */
#ifndef PB_TRANSPOSE_H
#define PB_TRANSPOSE_H

enum { TRANSPOSE_WIDTH, TRANSPOSE_HEIGHT };
enum { TRANSPOSE_IN, TRANSPOSE_OUT, TRANSPOSE_BUFFERS };

#endif
