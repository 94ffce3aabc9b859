// says: which its host code is left to join
// mistake: s/j <= i; j++) sum += in/j < i - 1; j++) sum += in/ => are wrong|is wrong
__global__ void scan_sections(const int *in, int *out, int *totals) {
    int i = blockIdx.x * 4 + threadIdx.x, sum = 0;
    for (int j = blockIdx.x * 4; j <= i; j++) sum += in[j];
    out[i] = sum;
    if (threadIdx.x == 3) totals[blockIdx.x] = sum;
}
__global__ void add_up_totals(int *totals) {
    for (int b = 1; b < 5; b++) totals[b] += totals[b - 1];
}
int main() {
    int values[20] = {1}, totals[5], *in, *out, *d_totals;
    cudaMalloc(&in, sizeof values), cudaMalloc(&out, sizeof values), cudaMalloc(&d_totals, sizeof totals);
    cudaMemcpy(in, values, sizeof values, cudaMemcpyHostToDevice);
    scan_sections<<<5, 4>>>(in, out, d_totals);
    add_up_totals<<<1, 1>>>(d_totals);
    cudaMemcpy(values, out, sizeof values, cudaMemcpyDeviceToHost), cudaMemcpy(totals, d_totals, sizeof totals, cudaMemcpyDeviceToHost);
    for (int i = 4; i < 20; i++) values[i] += totals[i / 4 - 1];
}
