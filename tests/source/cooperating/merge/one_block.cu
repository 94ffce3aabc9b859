// says: one block, with m up to 128 and n up to 128 only
__global__ void merge(const int *a, const int *b, int *c, int m, int n) {
    const int t = threadIdx.x;
    if (t >= m + n) return;
    const int key = t < m ? a[t] : b[t - m];
    int place = t < m ? t : t - m;
    for (int i = 0; i < (t < m ? n : m); i++) place += t < m ? b[i] < key : a[i] <= key;
    c[place] = key;
}
