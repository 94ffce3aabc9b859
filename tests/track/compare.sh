#!/usr/bin/env bash
# Each verdict and exit status of `compare`, in each of its forms, on variations of a real run.
# shellcheck source=tests/track/common.sh
source "$SOURCE_ROOT/tests/track/common.sh"

expect 1 compare "$h200" "$fixtures/results-v1-slowed.json" --format json
holds out '[.cases[] | select(.verdict != "same") | [.id, .verdict]] == [["vecadd/canary/20000000/256x1x1", "slower"]]'

id=$(jq -r '.results[12].id' "$h200") # 102 µs

# judged STATUS VERDICT FILTER [OPTIONS]: the filter changes that one case.
judged() {
    variation new.json ".results[12] |= ($3)"
    expect "$1" compare "$h200" new.json --format json "${@:4}"
    holds out ".exit_status == $1 and .counts.same >= 50 and any(.cases[]; .id == \"$id\" and .verdict == \"$2\")"
}

noisy='.samples_us = [60, 85, 98, 102, 106, 120, 140] | .time_us.median = 102'
judged 0 same 'scale(1.015)'
judged 1 slower 'scale(1.03)'
holds out '.cases[0].change > 0.0295 and .cases[0].change < 0.0305'
judged 0 same 'scale(1.03)' --threshold 5%
judged 1 slower 'scale(1.015)' --threshold 1
judged 0 faster 'scale(0.9)'
judged 4 undecided "$noisy"
has err 'too much noise'
judged 4 undecided '.samples_us = [150] | .time_us[] = 150'
has err 'too few samples'
judged 4 undecided 'scale(1.03) | .facts.throttling = "power"'
judged 4 undecided '.profiled = true'
has err profiler
judged 4 undecided 'untimed("ok") | .reason = null'
judged 4 undecided '.id += "/warm" | .cache = "warm"'
has err 'another cache mode'
judged 1 missing 'untimed("skipped")'
for status in wrong compile_error fault timeout; do
    judged 1 failing "untimed(\"$status\")"
done
expect 0 compare new.json new.json
has out '1 still failing, 50 same'
expect 0 compare new.json "$h200"
has out '1 fixed'

# A kernel of 20 µs may move by 0.8 µs if its own launches scatter by a microsecond, but not if they are steady.
jitter='.samples_us = [range(101) | 19 + (. * 37 % 101) / 50] | .time_us[] = 20'
variation jittery.json ".results[12] |= ($jitter)"
variation moved.json '.results[12] |= scale(1.04)' jittery.json
expect 0 compare jittery.json moved.json
variation steady.json '.results[12] |= steady(20)'
expect 1 compare steady.json moved.json

# A steady one may too, if an empty kernel's time moved by 0.4 µs in the same direction.
variation level.json '.ceilings.empty_us = 3.4' steady.json
for floor_and_status in 3.8:0 3.4:1 3.0:1; do
    variation shifted.json ".ceilings.empty_us = ${floor_and_status%:*}" moved.json
    expect "${floor_and_status#*:}" compare level.json shifted.json
done

# A case of two launches moves by twice the shift, and no further.
variation twice.json '.results[12] |= steady(21.2) | .ceilings.empty_us = 3.8' level.json
expect 0 compare level.json twice.json
variation further.json '.results[12] |= steady(21.5)' twice.json
expect 1 compare level.json further.json

variation new.json '.device.environment = "NVIDIA_TF32_OVERRIDE=0"'
expect 0 compare "$h200" new.json
has out 'to NVIDIA_TF32_OVERRIDE=0'

variation new.json 'del(.results[12])'
expect 1 compare "$h200" new.json
has out 'cut short after 50 of 51'
expect 0 compare new.json "$h200"
has out '1 new, 50 same'
variation new.json '.results = []'
expect 1 compare "$h200" new.json
has out '51 missing'
variation new.json '.results += [.results[0] | .id = "added" | untimed("wrong")]'
expect 1 compare "$h200" new.json
variation new.json ".results[12] |= ($noisy) | .results[13] |= scale(1.1)"
expect 1 compare "$h200" new.json
has out '1 slower, 1 undecided'
variation new.json '.results[12] |= scale(1.03)'
expect 4 compare "$h200" new.json --noise 5%

# Runs that cannot be compared, however much slower one is.
incomparable() {
    variation new.json ".results[] |= scale(2) | $2"
    expect 4 compare "$h200" new.json
    has out "Cannot decide: $1"
}
incomparable 'another GPU model' '.device.name = "NVIDIA H100" | del(.results[0])'
incomparable 'another GPU model' '.device.multiprocessors = 16'
incomparable 'another device kind' '.device.kind = "cpu"'
incomparable 'another cache mode' '.results[] |= (.id += "/warm" | .cache = "warm")'
incomparable 'no case in common' '.results[] |= (.id += "0" | .group += "0")'
variation new.json '.device.name = "NVIDIA H100" | .results[0] |= untimed("wrong")'
expect 1 compare "$h200" new.json

for bad in -1 nan 5%% five; do
    expect 2 compare "$h200" "$h200" --threshold "$bad"
    has err percentage
done
expect 2 compare "$h200" "$h200" --threshold 0.05
has err 'write 5% or 0.05%'
expect 2 compare "$h200" "$h200" --format yaml

# The forms, with text that must stay text.
mkdir old
cp "$h200" old/results.json
variation new.json '.results[12].facts |= (.registers = 255 | .local_bytes = 48) | .results[13] |= scale(1.1) |
    .results[14] |= (untimed("wrong") | .reason = "<b> & \"a|b\" \u001b[2J") | .device.driver = "999"'
expect 1 compare old new.json --out forms
has out '→ 255; spills 0 → 48 bytes'
has out '+10.0%'
has out 'to 999'
lacks out $'\e'
lacks out vecadd
has forms/comparison.md '### Regression: 1 newly failing, 1 slower, 49 same'
lacks forms/comparison.md 'a|b'
holds forms/comparison.json '.cases | length == 51 and any(.new.local_bytes == 48 and .old.local_bytes == 0)'
expect 1 compare old new.json --format markdown
cmp out forms/comparison.md
expect 1 compare old new.json --all
has out vecadd
if command -v xmllint >/dev/null; then
    [[ $(xmllint --xpath 'concat(count(//testcase), " ", count(//failure), " ", //@tests, " ", //@failures)' \
        forms/comparison.xml) == '51 2 51 2' ]] || die "the JUnit counts are wrong"
fi
