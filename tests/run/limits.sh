#!/usr/bin/env bash
# What only a GPU has: its resources, its memory, and indices past 32 bits.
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
