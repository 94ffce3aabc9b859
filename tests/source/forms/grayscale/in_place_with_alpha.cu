// says: It works in place
// mistake: s/at < count/at <= count/
__global__ void to_gray(uchar4 *picture, int count) {
    const int at = blockIdx.x * blockDim.x + threadIdx.x;
    if (at < count) {
        const uchar4 old = picture[at];
        const unsigned char level = 0.299f * old.x + 0.587f * old.y + 0.114f * old.z;
        picture[at] = make_uchar4(level, level, level, old.w);
    }
}
