/* The arguments are named after the config's buffers and sizes, and may come in any order. */
void oracle(const float *values, float *total, long n) {
    double sum = 0;
    for (long i = 0; i < n; i++)
        sum += values[i];
    *total += (float)sum;
}
