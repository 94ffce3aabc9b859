// says: block 512x1x1
__device__ int count_below(const int *keys, int length, int key, bool or_equal) {
    int low = 0;
    for (int high = length; low < high;) {
        const int middle = (low + high) / 2;
        if (keys[middle] < key || (or_equal && keys[middle] == key)) low = middle + 1;
        else high = middle;
    }
    return low;
}
__global__ void merge(const int *a, int m, const int *b, int n, int *c) {
    const int i = blockIdx.x * 512 + threadIdx.x;
    if (i < m) c[i + count_below(b, n, a[i], false)] = a[i];
    else if (i < m + n) c[i - m + count_below(a, m, b[i - m], true)] = b[i - m];
}
