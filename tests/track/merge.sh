#!/usr/bin/env bash
# Real shards are joined, and each way in which they may not fit is named.
# shellcheck source=tests/track/common.sh
source "$SOURCE_ROOT/tests/track/common.sh"
need_device

echo '{"workload": "matmul", "variants": ["naive"], "sizes": [8, 16, 24], "params": {"dtype": "f32"},
       "blocks": ["8x8", "16x16"], "timing": {"max_samples": 3}}' >sweep.json
for i in 1 2 3 4; do # the last has nothing to run
    expect 0 run sweep.json --device "$DEVICE" --shard "$i/4" --out "s$i"
done
expect 0 run sweep.json --dry-run
cut -d' ' -f1 out >planned

expect 0 merge s3 s1/results.json s4 s2 --out all
jq -r '.results[].id' all/results.json | cmp - planned
holds all/results.json '.run.planned == 6 and .run.shard == null and .ceilings.copy_gbps > 0'
has all/report.html matmul
[[ $(wc -l <all/results.csv) == 7 ]] || die "results.csv lacks cases"

# A case keeps the share of its own shard's ceiling, in a later report too.
variation own.json '.results[] |= (.ceiling_share = 0.777 | .ceiling = "fma")' s2/results.json
expect 0 merge s1 own.json s3 s4 --out own
holds own/results.json '[.results[] | select(.ceiling_share == 0.777)] | length == 2'
expect 0 report own
has out '78% fma'

refused() {
    expect 2 merge "${@:2}" --out nothing
    has err "$1"
    [[ ! -e nothing ]] || die "something was written"
}
refused 'shard 1/4 is missing; shards 3/4 to 4/4 are missing' s2
cp -r s2 again
refused 'shard 2/4 is doubled, in again and s2; shard 3/4 is missing' s1 s2 again s4 --partial
refused 'all is not a shard' s1 all

unfit() {
    variation odd.json "$2" s2/results.json
    refused "$1" s1 odd.json s3 s4
}
unfit 'their cases differ' '.run.shard.plan = "0"'
unfit 'different numbers of shards' '.run.shard.count = 5'
unfit 'their configs differ' '.run.config.seed = 2'
unfit 'model: other' '.device.name = "other"'
unfit 'shard 2/4 (odd.json) was cut short after 1 of 2 cases' 'del(.results[0])'
unfit 'two shards have it' ".results[0].id = $(jq '.results[0].id' s1/results.json)"

expect 2 merge s1 s2 s3 s4 --out s1
has err 'would be replaced'

mkdir killed
touch killed/journal.jsonl
refused 'shard 2/4 is missing' s1 killed s3 s4
expect 0 merge s1 killed s3 s4 --partial --out part
expect 1 compare all part
has out '2 missing'
