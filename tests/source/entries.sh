#!/usr/bin/env bash
# The flags that choose what is tested, the starter files, and programs that misbehave.
# shellcheck source=tests/common.sh
source "$SOURCE_ROOT/tests/common.sh"
need_device
export PMPP_BENCH_ASK_NVCC=no
check() { expect "$1" check --device "$DEVICE" "${@:2}"; }

# A starter builds, fits its workload, and is told that it does nothing yet.
for workload in $("$PMPP_BENCH" list | sed -n 's/^\([a-z]*\):.*/\1/p'); do
    expect 0 new "$workload" && has out 'extern "C" void solve('
done
expect 2 new blurr && has err blur
expect 0 new vecadd && cp out starter.cu
check 1 starter.cu --as vecadd && has out 'wrong: starter.cu' && has out 'never written'
sed -i 's|// Return if it lies.*|int i = blockIdx.x * 256 + threadIdx.x; if (i < n) c[i] = a[i] + b[i];|' starter.cu

# With its kernel written, it still launches one block. The worst verdict comes first.
check 1 starter.cu --as vecadd && has out 'ok: starter.cu as vecadd'
[[ $(head -n 1 out) == 'wrong: starter.cu:solve as vecadd'* ]] || die "the failure is not first"
check 0 starter.cu --as vecadd --kernels-only && has out 'neither built nor run' && lacks out solve
sed -i 's|grid(1)|grid((n + 255) / 256)|; s|solve|add_vectors|' starter.cu
check 0 starter.cu --as vecadd --entry add_vectors && has out 'add_vectors is right' && lacks out 'The kernel is'
check 2 starter.cu --as vecadd --entry solve && has out 'no host function of that name'
check 2 starter.cu --as vecadd --entry add_vectors --kernels-only && has err 'goes with neither'

# On a GPU an entry function is timed and ranked with the ladder.
expect 0 run starter.cu --as vecadd --entry add_vectors --size 100000 --device "$DEVICE" --out timed
# shellcheck disable=SC2016 # jq expands $device
holds timed/results.json '.results[] | select(.variant == "starter.cu:add_vectors")
    | .status == "ok" and (.time_us != null) == ($device == "cuda")' --arg device "$DEVICE"

# A failure under a guessed launch is no verdict.
cat >table.cu <<'CU'
__device__ int same(int i) { int both[2] = {i, i}; return both[i & 1]; }
__global__ void add(const float *a, const float *b, float *c, int n) {
    __shared__ int first[1];
    if (threadIdx.x == 0) first[0] = same(blockIdx.x) * 7;
    __syncthreads();
    int i = first[0] + threadIdx.x;
    if (i < n && threadIdx.x < 7) c[i] = a[i] + b[i];
}
CU
check 2 table.cu --as vecadd && has out 'not_checked' && has out 'was a guess; --'
check 0 table.cu --as vecadd --only-block 32 --grid 'ceil(n/7)' --size 1000

# A program that overwrites a file, reads its input and then floods its output costs one verdict.
mkdir class && echo mine >class/notes.txt && cp starter.cu class/quiet.cu
sed 's|add_vectors|unused|; /^extern/,$d' starter.cu >class/noisy.cu
cat >>class/noisy.cu <<'CU'
#include <stdio.h>
int main() {
    fclose(fopen("notes.txt", "w"));
    getchar();
    vecadd_kernel<<<1, 256>>>(nullptr, nullptr, nullptr, 0);
    for (;;) printf("%4000d", 0);
}
CU
check 1 class --as vecadd --out marks
holds marks/results.json 'all(.results[]; (.status == "ok") != (.variant == "noisy.cu:main"))'
has marks/results.json 'stopped after it printed' && has class/notes.txt mine

# The default sizes follow a parameter that asks for one row.
check 0 "$SOURCE_ROOT/tests/source/host/convolution/tensara_1d.cu" --as convolution --param dims=1

# The usual size grows to hold a long filter under a valid border.
expect 0 check "$SOURCE_ROOT/tests/source/host/convolution/padded_by_the_host.cu" --as convolution --device "$DEVICE" \
    --param dims=1 --param radius=150
has out "301x1/radius=150"
