// says: its grid has no blocks
// mistake: s/pass < n/pass < n - 2/
template <typename Key> __global__ void exchange(Key *keys, int pairs, int first) {
    const int pair = blockIdx.x * blockDim.x + threadIdx.x, i = 2 * pair + first;
    if (pair < pairs && keys[i] > keys[i + 1]) {
        const Key larger = keys[i];
        keys[i] = keys[i + 1], keys[i + 1] = larger;
    }
}
template <typename Key> void sort_keys(Key *keys, int n) {
    if (n > 600) exit(1);
    for (int pass = 0; pass < n; pass++) {
        const int pairs = (n - pass % 2) / 2;
        exchange<Key><<<(pairs + 31) / 32, 32>>>(keys, pairs, pass % 2);
    }
}
