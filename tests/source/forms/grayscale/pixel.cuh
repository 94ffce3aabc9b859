#pragma once
#include <string>

struct Pixel {
    unsigned char r, g, b;
    std::string name() const { return std::to_string(r); }
};

__device__ inline float weigh(Pixel p, float red, float green, float blue) {
    return red * p.r + green * p.g + blue * p.b;
}
