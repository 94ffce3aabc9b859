// says: find_repeats does not do the whole job
__global__ void mark(const int *in, int *marks, int n) {
    for (int i = 0; i < n; i++) marks[i] = i > 0 && in[i] == in[i - 1];
}
__global__ void running_sums(const int *in, int *out, int n) {
    for (int i = 0, sum = 0; i < n; i++) sum += in[i], out[i] = sum;
}
void scan_in_place(int *values, int n) { running_sums<<<1, 1>>>(values, values, n); }
void find_repeats(int *input, int n, int *output) {
    mark<<<1, 1>>>(input, output, n);
    scan_in_place(output, n);
}
