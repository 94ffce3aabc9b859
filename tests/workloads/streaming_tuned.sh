#!/usr/bin/env bash
# The streaming workloads' `tuned` at sizes that reach each of its paths and each edge between them.
# shellcheck source=tests/common.sh
source "$SOURCE_ROOT/tests/common.sh"
need_device

# passes WORKLOAD PARAMS KEYS SIZES...
passes() {
    local workload=$1 params=$2 keys=$3
    shift 3
    printf '[%s]\n' "$@" | jq -s --arg workload "$workload" --argjson params "$params" --arg keys "$keys" '
        {$workload, $params, variants: ["tuned"],
         sizes: map([($keys | split(" ")), .] | transpose | map({(.[0]): .[1]}) | add)}' >config.json
    rm -rf results
    expect 0 run config.json --device "$DEVICE" --out results
    holds results/results.json "[.results[] | select(.variant == \"tuned\" and .status == \"ok\")] | length == $#"
}

passes vecadd '{}' n 3 3072 3073

# No whole group, the first one, and a ragged last block; then the largest weight that fixed point must hold.
passes grayscale '{}' 'width height' 1,1 132,1 133,1 255,57
passes grayscale '{"weights": "0/1/0"}' 'width height' 76,62
passes grayscale '{}' 'width height' 4096,4096 # every colour

# A ragged edge spills into a further tile from a height of 58.
passes transpose '{}' 'width height' 1,200 200,1 65,57 63,58 128,120 131,121

stencils=(
    '127, 1, 5'    # a plane too small for four points a thread
    '5, 27, 7'     # several rows in a warp, and a last warp that steps back
    '4, 33, 6'     # the same with float4
    '33, 9, 1'     # no interior
    '196, 20, 9'   # warps that do not lie a row apart, and a last march of one plane
    '1028, 130, 5' # on a few CPU threads, several slabs
)
if [[ $DEVICE == cuda ]]; then
    stencils+=(
        '2047, 1025, 6' # several slabs on a GPU
        '3, 3, 400000'  # more marches than gridDim.z allows
    )
fi
passes stencil '{"c0": -6, "c1": 1}' 'width height depth' "${stencils[@]}"
