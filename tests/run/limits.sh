#!/usr/bin/env bash
# What only a GPU has: its resources, its memory, and indices past 32 bits.
# shellcheck disable=SC2016 # jq has variables of its own
# shellcheck source=tests/common.sh
source "$SOURCE_ROOT/tests/common.sh"
need_device

cat >large.json <<'JSON'
{"timing": {"min_samples": 1, "max_samples": 1}, "variants": ["naive", "tuned"], "blocks": [[32, 16, 1]],
 "sweeps": [{"workload": "vecadd", "sizes": [1000, 1e12]},
            {"workload": "grayscale", "sizes": ["65537x32771"]},
            {"workload": "blur", "sizes": ["65537x32771"]}]}
JSON
expect 0 large.json --device cuda --out large
holds large/results.json '[.results[] | select(.size.n == 1e12)]
    | length == 2 and all(.status == "skipped" and (.reason | test("memory|grid")))'
holds large/results.json '[.results[] | select(.size.width == 65537)]
    | length == 4 and all(.status == "ok" or (.reason | test("memory")))'
holds large/results.json '.results[0].facts | .registers > 0 and .occupancy > 0.5 and .occupancy <= 1'
holds large/results.json '.ceilings | .empty_us > 0 and .copy_gbps > 0 and .fma_gflops > 0'

jq -n --arg folder "$SOURCE_ROOT/tests/run/kernels" '{workload: "vecadd", sweeps: [
    {variants: {source: "\($folder)/many_registers.cu"}, sizes: 5000, blocks: [[256], [1024]]},
    {variants: ["naive", {source: "\($folder)/skips_when_timed.cu", launch: {grid: "1024"}}], sizes: 1e8, blocks: 256},
    {variants: "tuned", sizes: 1e7, energy: true}]}' >odd.json
expect 0 odd.json --device "$DEVICE" --out odd
holds odd/results.json '.results[0].status == "ok" and (.results[1].reason | test("1024 threads of [0-9]+ registers"))'
holds odd/results.json '.results[2].warning == null and (.results[3].warning | test("faster than the memory allows"))'
# Joules over seconds is the power, which lies between a few watts and the board's limit.
holds odd/results.json '.device.power_limit_w as $limit | .results[4]
    | (.notes // "" | test("no energy counter")) or (.energy_j / .time_us.median * 1e6 | . > 5 and . < 2 * $limit)'
