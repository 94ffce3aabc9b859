#!/usr/bin/env bash
# Checks every variant of workload $1 against its reference at awkward sizes. A workload needs a file in
# edges/ only for cases of its own; the sizes below are tried for all.
# shellcheck source=tests/common.sh
source "$SOURCE_ROOT/tests/common.sh"
need_device
workload=$1

"$PMPP_BENCH" list "$workload" >listing
keys=$(sed -n 's/^  size  *//p' listing | jq -Rc 'split(", ")')

# 1, a line along each axis, primes, a tile of 32 or 128 give or take one, and each axis long in turn.
jq -n --arg workload "$workload" --argjson keys "$keys" '
    def sized(f): [range($keys | length) as $i | {($keys[$i]): ($i | f)}] | add;
    def each_axis(long; rest): range($keys | length) as $axis | sized(if . == $axis then long else rest end);
    {workload: $workload, blocks: [[32, 32, 1], [16, 16, 1], [32, 16, 2], [7, 3, 5]],
     timing: {min_samples: 1, max_samples: 1},
     sizes: [1, 2, each_axis(97; 1), sized([37, 13, 53][.]), 31, 32, 33, each_axis(127, 129; 12),
             each_axis(1031; 5)] | unique}' >general.json

check() {
    expect 0 run "$1" --device "$DEVICE" --once --out results
    holds results/results.json '.results | length > 0 and all(.status == "ok" or .status == "skipped")'
    # The textbook kernel takes any legal block, and our fastest any size.
    holds results/results.json '[.results[] | select(.variant == "naive" and .status != "ok")] == []'
    holds results/results.json '[.results[] | select(.variant == "tuned" and .status != "ok")
        | select(.reason | test("need a GPU") | not)] == []'
    jq -r '.results[] | select(.status == "ok" or (.reason | test("needs? a GPU|this build lacks|sm_|Hopper")))
        | .variant' results/results.json >>seen
    rm -r results
}

check general.json
for own in "$SOURCE_ROOT/tests/run/edges/$workload"{,-"$DEVICE"}.json; do
    [[ ! -f $own ]] || check "$own"
done

while read -r kind variant _; do
    [[ $kind != variant ]] || grep -qx "$variant" seen || die "$variant never ran"
done <listing
