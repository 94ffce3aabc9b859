// says: n up to 1024
__global__ void add(const double *a, const double *b, double *c) {
    c[threadIdx.x] = a[threadIdx.x] + b[threadIdx.x];
}

void launch(const double *a, const double *b, double *c, int n) {
    add<<<1, n>>>(a, b, c);
}
