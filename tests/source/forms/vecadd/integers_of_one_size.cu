// says: n = 1000 only
// mistake: s/tid < COUNT/tid < COUNT - 1/
#define COUNT 1000

__global__ void add(int *a, int *b, int *c) {
    int tid = blockIdx.x, total = 0;
    if (tid < COUNT) {
        total = a[tid] + b[tid];
        c[tid] = total;
    }
}

void launch(int *a, int *b, int *c) {
    add<<<COUNT, 1>>>(a, b, c);
}
