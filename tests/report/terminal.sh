#!/usr/bin/env bash
# The terminal table: what it says, and that it stays small.
# shellcheck source=tests/report/common.sh
source "$SOURCE_ROOT/tests/report/common.sh"

show() {
    invent run/results.json "$1"
    PATH=/nowhere expect 0 report run # without gnuplot, which this test has no use for
    fits out
}

show 'varied("GPU A"; 1)'
matches out '^matmul  m=4096 n=4096 k=4096 dtype=f32  \(cold cache\)$'
matches out '^  variant +block +time +GFLOP/s +GB/s +of ceiling +vs cublas$'
matches out '^  tuned +256x1x1 +2\.75 ms +49,927 +73\.1 +83% fma +0\.96×$'
matches out '^  split .* 63% tensor +3\.64×  on tensor cores$'
matches out '^  naive +32x8x1 +195 µs .* best of 20, tied with 5 more$'
matches out '^ +8x1x1 +5\.09 ms .* 26\.1× slower: too many'
matches out '^  mine +16x16x1 +wrong$'
has out 'grayscale/naive/512x512/32x32x2 and 2 more: block (32,32,2) has 2048 threads'
has out 'grayscale/mine: threadIdx.z is ignored'
has out '1,064 of 4,712 elements (23%) of gray, at width=76 height=62'
has out 'row 48, column 0: got 205, expected 17'
has out 'pmpp-bench check mine.cu --as grayscale --block 16x16'
has out '88 cases: 84 ok, 1 wrong, 3 skipped'
lacks out "CPU's"
lacks out 'profiler'

show 'large(1)'
[[ $(grep -c 'best (tied)' out) == 6 && $(grep -c '× slower' out) == 14 ]] || die "a small sweep lacks shapes"

show 'large(1) | .device.kind = "cpu" | .results[0].profiled = true | .run.planned = 30'
has out "These times are a CPU's"
has out 'taken under a profiler'
has out 'cut short after 20 of 30 cases'
lacks out 'slower:' # a GPU's reasons do not explain a CPU's times

show 'results("GPU A"; image(64) | case("mine"; [16, 16, 1], [32, 8, 1]))'
matches out '^  mine +2 shapes +ok +16x16x1, 32x8x1$'
lacks out 'GFLOP/s'

show 'results("GPU A"; empty)'
has out '0 cases'

show 'large(100) | .results += [image(range(200) + 1) | wrong_rows("mine")]'
has out 'This variant fails likewise in 199 more cases'
(($(wc -l <out) < 150)) || die "2,200 cases take $(wc -l <out) lines"

invent run/results.json awkwardly_named
PATH=/nowhere expect 0 report run
has out 'bell ? and ?[31m'
! LC_ALL=C grep -q '[[:cntrl:]]' out || die "a control character reached the terminal"
