// says: Its host code finishes the job after the download
// mistake: s/width < N;/width < N \/ 2;/ => The first pair out of order
// mistake: s/^    merge_runs(keys);/    qsort(keys, N, sizeof *keys, compare);/ => The first pair out of order
// also: s/int \*keys = new int\[N\];/static int keys[N];/; /delete/d
#include <stdlib.h>
#include <string.h>
const int N = 256, RUN = 16;
__global__ void sort_runs(int *keys) {
    int *run = keys + RUN * threadIdx.x;
    for (int i = 1; i < RUN; i++)
        for (int j = i; j > 0 && run[j] < run[j - 1]; j--) {
            const int larger = run[j - 1];
            run[j - 1] = run[j], run[j] = larger;
        }
}
int compare(const void *a, const void *b) { return (*(const int *)a > *(const int *)b) - (*(const int *)a < *(const int *)b); }
void merge_runs(int *keys) {
    for (int width = RUN; width < N; width *= 2) {
        int *merged = (int *)malloc(N * sizeof(int));
        for (int first = 0; first < N; first += 2 * width)
            for (int at = first, a = first, b = first + width; at < first + 2 * width; at++)
                merged[at] = b == first + 2 * width || (a < first + width && keys[a] <= keys[b]) ? keys[a++] : keys[b++];
        memcpy(keys, merged, N * sizeof(int));
        free(merged);
    }
}
int main() {
    int *on_device;
    int *keys = new int[N];
    for (int i = 0; i < N; i++) keys[i] = rand();
    cudaMalloc(&on_device, N * sizeof(int));
    cudaMemcpy(on_device, keys, N * sizeof(int), cudaMemcpyHostToDevice);
    sort_runs<<<1, N / RUN>>>(on_device);
    cudaMemcpy(keys, on_device, N * sizeof(int), cudaMemcpyDeviceToHost);
    cudaFree(on_device);
    merge_runs(keys);
    delete[] keys;
}
