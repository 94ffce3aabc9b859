// Stands in for the toolkit's header on the CPU device. A copy is over at once, so a missing wait goes
// unseen.
#pragma once

#include "kernels/emulation/cuda.h"

inline void __pipeline_memcpy_async(void *to, const void *from, size_t bytes, size_t zeros = 0,
                                    PbSite site = pb_here()) {
    pb_check_alignment(to, bytes, site);
    pb_check_alignment(from, bytes, site);
    // Byte by byte, so that a fault is in the kernel's code and has its line.
    for (size_t i = 0; i < bytes; i++)
        static_cast<volatile char *>(to)[i] =
            i < bytes - zeros ? static_cast<const char *>(from)[i] : char{0};
}

inline void __pipeline_commit() {}
inline void __pipeline_wait_prior(size_t) {}
