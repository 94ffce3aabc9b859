// says: n = 4096 only, which it reads as a constant
// mistake: s/int i = 0; i < N; i++) total/int i = 1; i < N; i++) total/ => The sum of values 0 to 4095
// mistake: /cudaMemcpy/d => reads element 0 of `in`
#define N 4096
__global__ void sum_launched(const int *in, int *sum) {
    *sum = 0;
    for (int i = 0; i < N; i++) *sum += in[i];
}
__global__ void sum_spare(const int *in, int *sum) {
    int total = 0;
    for (int i = 0; i < N; i++) total += in[i];
    *sum = total;
}
int values[N] = {1};
int main() {
    int *in, *sum;
    cudaMalloc(&in, 4 * N), cudaMalloc(&sum, 4);
    cudaMemcpy(in, values, 4 * N, cudaMemcpyHostToDevice);
    sum_launched<<<1, 1>>>(in, sum);
    cudaMemcpy(values, sum, 4, cudaMemcpyDeviceToHost);
}
