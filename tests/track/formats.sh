#!/usr/bin/env bash
# Files of version 1 must always open, and damaged or newer ones get a clear error from every command.
# shellcheck source=tests/track/common.sh
source "$SOURCE_ROOT/tests/track/common.sh"

expect 0 compare "$h200" "$h200"
has out '51 same'
expect 0 report "$h200" --out report
has report/results.csv 'matmul/tuned/768x768x768/dtype=f32'
expect 0 merge "$h200" --out whole
holds whole/results.json '.results | length == 51'
expect 0 export "$h200" --format bencher
holds out 'length == 51'

expect 0 merge "$fixtures"/results-v1-shard-{1,2}.json
holds merged/results.json '[.results[].status] | sort == ["ok", "ok", "ok", "skipped", "wrong"]'
expect 0 compare merged merged
has out '1 still failing, 3 same, 1 skipped'

expect 0 history show "$fixtures/history-v1.jsonl" --filter 'matmul/naive/*/8x8x1'
has out 'NVIDIA H200 (132 SMs)'
has out '313 µs'
has out 'CPU device'

refused() {
    expect 2 "${@:3}"
    has err "$1"
    has err "$2"
}

head -c 30000 "$h200" >cut.json
: >blank.json
jq '.schema_version = 2' "$h200" >later.json
for pair in cut.json:truncated blank.json:empty 'later.json:version 2' 'absent.json:No such file'; do
    file=${pair%:*} cause=${pair#*:}
    refused "$file" "$cause" compare "$file" "$h200"
    refused "$file" "$cause" compare "$h200" "$file"
    refused "$file" "$cause" report "$file" --out nothing
    refused "$file" "$cause" merge "$file" --out nothing
    refused "$file" "$cause" export "$file" --format bencher --out nothing
    refused "$file" "$cause" history add nothing "$file"
    refused "$file" "$cause" run configs/quick.json --baseline "$file" --out nothing
    [[ ! -e nothing ]] || die "something was written for $file"
done

head -c 300 "$fixtures/history-v1.jsonl" >cut.jsonl
refused cut.jsonl truncated history show cut.jsonl
refused blank.json empty history show blank.json
jq -c '.history_version = 2' "$fixtures/history-v1.jsonl" >later.jsonl
refused later.jsonl 'version 2' history show later.jsonl
refused later.jsonl 'version 2' history add later.jsonl "$h200"
