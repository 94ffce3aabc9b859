#!/usr/bin/env bash
# scripts/calibrate runs from end to end, and counts right on files whose verdicts are known.
# shellcheck source=tests/track/common.sh
source "$SOURCE_ROOT/tests/track/common.sh"
need_device

calibrate() { "$SOURCE_ROOT/scripts/calibrate" "$@" >out 2>err || die "calibrate $* failed"; }

echo '{"workload": "blur", "variants": ["naive"], "sizes": [32], "blocks": ["16x16"],
       "params": {"radius": 1, "channels": 1}, "timing": {"max_samples": 7}}' >suite.json
calibrate suite.json --device "$DEVICE" --processes 2 --slowed 1 --elements 5000 --out real
has out '2 cases, 2 processes'
holds real/slowed-1.json '.results[1] | .status == "ok" and (.source | endswith("/slowed.cu"))'

mkdir known
variation base.json '.results |= .[12:14] | .results[0].id = "vecadd/canary/1"'
variation known/unchanged-1.json . base.json
variation known/unchanged-2.json '.results[] |= scale(1.001)' base.json
variation known/unchanged-3.json '.results[1] |= scale(1.1)' base.json
variation known/slowed-1.json '.results[0] |= scale(1.03)' base.json
calibrate --from known
has out 'False alarms:    2 of 6 (33.33%)'
has out 'Real slowdown:   3%'
has out 'Caught:          3 of 3 (100%)'
calibrate --from known --threshold 20%
has out 'False alarms:    0 of 6'
has out 'Caught:          0 of 3'
