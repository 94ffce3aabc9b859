// says: input=input and then, in its first element, the answer, output=scratch memory, n=n, threads_per_block=256
// mistake: s/while (n > 1)/while (n > 512)/ => It gives the sum of values
// mistake: s/float \*from = \*input;/float *from = *output;/ => a race on
// also: s/\*\*/*\&/g; s/\([ (]\)\*\(input\|output\)/\1\2/g
// also: s/^    while (n > 1) {/    float *host = *input, *copy;\n    cudaMalloc(\&copy, 4 * n), cudaMemcpy(copy, *input, 4 * n, cudaMemcpyHostToDevice), *input = copy;\n&/; $s/^/    cudaMemcpy(host, *input, 4, cudaMemcpyDeviceToHost), *input = host;\n/
__global__ void add_runs(const float *in, float *out, unsigned n) {
    const unsigned run = blockIdx.x * blockDim.x + threadIdx.x;
    float sum = 0;
    for (unsigned i = 16 * run; i < 16 * run + 16 && i < n; i++) sum += in[i];
    if (16 * run < n) out[run] = sum;
}
void reduce(float **input, float **output, unsigned n, unsigned threads_per_block) {
    while (n > 1) {
        const unsigned runs = (n + 15) / 16;
        add_runs<<<(runs + threads_per_block - 1) / threads_per_block, threads_per_block>>>(*input, *output, n);
        float *from = *input;
        *input = *output;
        *output = from;
        n = runs;
    }
}
