// says: one block, with m = 128 only
// mistake: s/b\[j\] < a\[i\]/b[j] <= a[i]/
__global__ void merge_by_rank(const int *a, int m, const int *b, int n, int *c) {
    const int i = threadIdx.x;
    int place = i < m ? i : i - m;
    for (int j = 0; j < (i < m ? n : m); j++) place += i < m ? b[j] < a[i] : a[j] <= b[i - m];
    c[place] = i < m ? a[i] : b[i - m];
}

void time_merge(int *host_copy, int *a, int m, int *b, int n, int *c) {
    merge_by_rank<<<1, m + n>>>(a, m, b, n, c);
}
