#!/usr/bin/env bash
# One sweep over kernels with one mistake each, among good ones. verdicts.json says what each must be told;
# its "only" marks a mistake that just one device can see.
# shellcheck source=tests/common.sh
source "$SOURCE_ROOT/tests/common.sh"
need_device
here=$SOURCE_ROOT/tests/broken

jq --arg device "$DEVICE" 'map(select((.only // $device) == $device))' "$here/verdicts.json" >verdicts.json
jq --arg here "$here" --arg device "$DEVICE" '
    {vecadd: {sizes: 5000, blocks: 256}, matmul: {sizes: 96, blocks: "32x32"}, stencil: {sizes: 24, blocks: "8x8x4"}}
    as $usual
    | {sweeps: map({workload, variants: ["naive", {source: "\($here)/kernels/\(.kernel).cu"}]}
        + ($usual[.workload] // {sizes: "76x62", blocks: "16x16"}) + .sweep + .[$device + "_sweep"])}
    | .sweeps |= [to_entries[] | .key as $i | .value
        | if .timeout_s or .timing then .sizes = 6000 + $i else . end]' verdicts.json >sweep.json
expect 1 sweep.json --device "$DEVICE" --out results

jq -r --slurpfile verdicts verdicts.json '
    .results as $results | $verdicts[0][] | . as $want
    | [$results[] | select(.source // "" | endswith("/\($want.kernel).cu"))] as $found
    | $found[0] as $got
    | select(($found | length) == 1 and $got.status == .status
        and (.pattern == null or ($got.diagnosis.pattern | test("^(\($want.pattern))$")))
        and (.says == null or ($got.reason | contains($want.says)))
        and all("buffer", "side", "smallest"; $want[.] == null or $want[.] == $got.diagnosis[.])
        and (.first == null or .first == $got.diagnosis.first.at)
        and (.status == "ok") == ($got.time_us != null)
        | not)
    | "\(.kernel): wanted \(.status) \(.pattern), got \($got.status) \($got.diagnosis.pattern): \($got.reason)"
    ' results/results.json >mismatches
[[ ! -s mismatches ]] || die "$(cat mismatches)"

holds results/results.json '[.results[] | select(.variant == "naive")] | length >= 5 and all(.status == "ok")'
holds results/results.json '[.results[] | select(.diagnosis.first)]
    | length >= 10 and all(.diagnosis | .wrong > 0 and .worst.at and .smallest and (.map.cells | test("[uxn]")))'
holds results/results.json 'any(.results[]; .diagnosis.pattern == "assert" and ((.reason + .printed) | contains("i != 3")))'
[[ -n $(ls results/errors) ]] || die "no picture of the errors"

# The command that a diagnosis gives does reproduce it.
pmpp-bench() { "$PMPP_BENCH" "$@"; }
command=$(jq -r '.results[] | select(.diagnosis.pattern == "edges_only") | .diagnosis.reproduce' results/results.json)
status=0 && eval "$command" >out 2>err || status=$?
((status == 1)) || die "$command exited with $status"
has out "all within 1 of an edge"
