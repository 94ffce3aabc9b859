#!/usr/bin/env bash
# The reasons given for slow shapes, against ncu. profiled.json holds measured times and counters: a sweep on an
# H200, after `pmpp-bench profile --filter '*'`, cut down to the keys used here. No reason looks at a counter.
# shellcheck source=tests/report/common.sh
source "$SOURCE_ROOT/tests/report/common.sh"

PATH=/nowhere expect 0 report "$SOURCE_ROOT/tests/report/profiled.json" --out run
fits out

# Each case with its reason, from the CSV, and with its variant's best case.
jq --rawfile csv run/results.csv '
    ($csv | split("\r\n") | map(select(. != "") | [scan("(\"[^\"]*\"|[^,]*),")[0] | ltrimstr("\"") | rtrimstr("\"")])) as $rows
    | ($rows[0] | index("why")) as $column | ($rows | map({(.[0]): .[$column]}) | add) as $why
    | .results | group_by([.group, .variant]) | map(min_by(.time_us.median) as $best | .[] | . + {best: $best, why: $why[.id]})
    ' "$SOURCE_ROOT/tests/report/profiled.json" >cases.json

# borne_out REASON COUNT TEST: that many cases have the reason, and the test of their counters holds for each.
borne_out() {
    holds cases.json "map(select(.why | test(\"$1\")) | .counters as \$slow | .best.counters as \$best | $3) | length == $2 and all"
}
# shellcheck disable=SC2016 # the variables are jq's
{
    borne_out 'too many blocks' 14 '$slow.achieved_occupancy < 0.45 * $slow.theoretical_occupancy
        and $slow.achieved_occupancy < 0.6 * $best.achieved_occupancy'
    borne_out ' SMs' 3 '$slow.active_sms < 0.75 * $best.active_sms'
    borne_out 'a warp spans' 10 '$slow.l1_throughput > 0.95 and $best.l1_throughput < 0.6'
    borne_out 'lanes empty' 1 '(1 - $slow.active_lanes - .facts.idle_lanes | fabs) < 0.01'
    borne_out 'threads idle' 2 '$slow.achieved_occupancy < 0.75 * $best.achieved_occupancy'
    borne_out 'occupancy' 1 '$slow.achieved_occupancy < 0.6 * $best.achieved_occupancy'
    borne_out '^$' 18 'true'
}

# This shape is a quarter slower than the best, and neither the facts nor the counters say why.
holds cases.json 'map(select(.id == "grayscale/naive/3840x2160/128x8x1").why) == [""]'
