#!/usr/bin/env bash
# matmul's `tuned` at sizes that reach each path through its schedule, and each way of copying on Hopper.
# shellcheck source=tests/common.sh
source "$SOURCE_ROOT/tests/common.sh"
need_device

sizes=(
    '1, 129, 9001'   # one tile, shared by every block
    '3, 132, 9001'   # the same, with rows of B that TMA can read
    '130, 390, 200'  # a few tiles, cut at the edges
    '1100, 127, 100' # nine tiles: on a few CPU threads, whole ones and then shared ones
)
if [[ $DEVICE == cuda ]]; then
    sizes+=(
        '1000, 1028, 333' # shares that span two tiles
        '1001, 1027, 333'
        '2305, 2049, 200' # whole tiles, then shared ones
        '2304, 2048, 256'
        '3000, 3076, 9'   # several tiles a block, each of one short step
        '40000, 127, 100' # too narrow for Hopper's tiles
    )
fi
printf '[%s]\n' "${sizes[@]}" | jq -s '{workload: "matmul", variants: ["tuned"],
    params: {distribution: ["signed", "positive", "normal", "wide"]},
    sizes: map({m: .[0], n: .[1], k: .[2]})}' >config.json

expect 0 run config.json --device "$DEVICE" --out results
holds results/results.json "[.results[] | select(.variant == \"tuned\" and .status == \"ok\")] | length == 4 * ${#sizes[@]}"
