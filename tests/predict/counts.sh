#!/usr/bin/env bash
# What `check`, `explain` and `exec` say of the lines that cost most.
# shellcheck source=tests/common.sh
source "$SOURCE_ROOT/tests/common.sh"
need_program objdump

# Sentences are wrapped, so they are sought in the output as one line.
says() { tr -s ' \n' ' ' <"$1" >joined && has joined "$2"; }

cat >tile.cu <<'END'
__global__ void transpose(const float *in, float *out, int width, int height) {
    __shared__ float tile[32][32];
    int x = blockIdx.x * 32 + threadIdx.x, y = blockIdx.y * 32 + threadIdx.y;
    if (x < width && y < height) tile[threadIdx.y][threadIdx.x] = in[y * width + x];
    __syncthreads();
    x = blockIdx.y * 32 + threadIdx.x, y = blockIdx.x * 32 + threadIdx.y;
    if (x < height && y < width) out[y * height + x] = tile[threadIdx.x][threadIdx.y];
}
END
expect 0 check tile.cu --as transpose --size 64 --device cpu
says out "Line 7 reads a column of \`tile\`, a 32-way bank conflict: pad each row by one element."
says out "4 sectors a request (ideal 4)"

# A kernel that has a tile already is not told to use one.
sed 's/tile\[threadIdx.x\]\[threadIdx.y\]/tile[threadIdx.y][threadIdx.x]/; /x = blockIdx.y/d; s/x < height && y < width/x < width \&\& y < height/
     s/out\[y \* height + x\]/out[x * height + y]/' tile.cu >crossing.cu
expect 0 check crossing.cu --as transpose --size 64 --device cpu
says out "fill and empty its shared tiles so that a warp goes along a row" && lacks joined "through a tile"

# Thread (3, 2) reads in[2][3], and writes out[2][3], which it takes from tile[3][2].
expect 0 explain tile.cu --as transpose --size 100x70 --thread 3,2 --in-block 0,0 --registers 32
has out "line 4 reads 4 bytes of \`in\` at byte 812"
has out "line 7 reads 4 bytes of \`tile\` at byte 392"
has out "line 7 writes 4 bytes of \`out\` at byte 572"
has out "4.0 KiB of shared memory a block"
says out "a 32-way bank conflict"
lacks out "touches 32 rows"

# Here every access goes down a column, so the other axis cures them all.
expect 0 explain "$SOURCE_ROOT/tests/predict/kernels/matmul_columns.cu" --as matmul --size 64 --block 32x8 --registers 32
says out "let threadIdx.x run along a row"

cat >program.cu <<'END'
__constant__ float weights[32];
__global__ void columns(const float *matrix, const float4 *fours, float4 *copy, float *total) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    float4 four = fours[i];
    copy[i] = make_float4(four.w, four.z, four.y, four.x);
    float value = matrix[threadIdx.x * 64 + blockIdx.x] * weights[0];
    atomicAdd(&total[0], value);
}
int main() {
    float *matrix, *total;
    float4 *fours, *copy;
    cudaMalloc(&matrix, 64 * 64 * sizeof(float));
    cudaMalloc(&fours, 64 * 64 * sizeof(float4));
    cudaMalloc(&copy, 64 * 64 * sizeof(float4));
    cudaMalloc(&total, sizeof(float));
    cudaMemset(matrix, 0, 64 * 64 * sizeof(float));
    cudaMemset(fours, 0, 64 * 64 * sizeof(float4));
    cudaMemset(total, 0, sizeof(float));
    columns<<<64, 64>>>(matrix, fours, copy, total);
    return cudaDeviceSynchronize();
}
END
expect 0 exec program.cu
says err "Line 6 reads \`matrix\` down a column (neighbouring lanes are 256 bytes apart), 32 sectors a request, where 4 would do"
says err "no block shape suits both"
says err "Line 7 updates \`total\` atomically, and 32 lanes of a warp wait for each other"
says err "4,096 atomics on one address"
# A float4 is one request of 16 sectors each way: (16 + 16 + 32) / 3.
says err "21.3 sectors a request (ideal 12)"
