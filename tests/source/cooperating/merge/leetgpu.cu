// says: dtype=f32
// mistake: s|others\[middle\] <= key|others[middle] < key|
__global__ void place(const float *own, int count, const float *others, int other_count, float *out, bool after_equals) {
    int i = blockIdx.x * blockDim.x + threadIdx.x, low = 0, high = other_count;
    if (i >= count) return;
    for (float key = own[i]; low < high;) {
        int middle = (low + high) / 2;
        if (after_equals ? others[middle] <= key : key > others[middle]) low = middle + 1; else high = middle;
    }
    out[i + low] = own[i];
}
extern "C" void solve(const float *A, const float *B, float *C, int M, int N) {
    place<<<(M + 255) / 256, 256>>>(A, M, B, N, C, false);
    place<<<(N + 255) / 256, 256>>>(B, N, A, M, C, true);
}
