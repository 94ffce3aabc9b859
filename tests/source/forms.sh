#!/usr/bin/env bash
# Every file under forms/WORKLOAD/ is right, and is checked with no flag but --as. Its first lines say more:
#   // says: TEXT                    is in what the user is told of it
#   // mistake: SED-SCRIPT [=> TEXT] makes a wrong file of it, which must be found out, and be told TEXT
# shellcheck source=tests/common.sh
source "$SOURCE_ROOT/tests/common.sh"
need_device

cp -r "$SOURCE_ROOT/tests/source/forms" .
: >wanted
want() { jq -n --arg file "$1" --arg verdict "$2" --arg says "$3" '{$file, $verdict, $says}' >>wanted; }

mapfile -t files < <(grep -l __global__ forms/*/*)
for file in "${files[@]}"; do
    want "${file##*/}" ok "the file's host code was neither built nor run"
    while IFS= read -r says; do
        want "${file##*/}" ok "$says"
    done < <(sed -n 's|^// says: ||p' "$file")
    number=0
    while IFS= read -r mistake; do
        wrong=${file%.*}.wrong$((++number)).cu
        sed -e '\|^//|b' -e "${mistake% => *}" "$file" >"$wrong"
        ! cmp -s "$file" "$wrong" || die "$mistake changes nothing in $file"
        verdict='wrong|fault'
        [[ $mistake != *' => Not checked'* ]] || verdict=compile_error
        want "${wrong##*/}" "$verdict" "$([[ $mistake != *' => '* ]] || echo "${mistake#* => }")"
    done < <(sed -n 's|^// mistake: ||p' "$file")
done

for folder in forms/*; do
    expect 1 check "$folder" --as "${folder#*/}" --device "$DEVICE" --out "$folder/out"
done

jq -rs --slurpfile wanted wanted '
    [.[].results[]] as $results | $wanted[] | . as $want
    | [$results[] | select(.source | endswith("/" + $want.file))] as $cases
    | ($cases | map(select(.status != "ok" and .status != "skipped")) + map(select(.status == "ok")) | first) as $got
    | "\($got.reason)\n\($got.diagnosis.hint)\n\($got.notes)" as $told
    | select(($got.status // "" | test("^(\($want.verdict))$")) and ($told | contains($want.says))
             and ($cases | map(.variant) | unique | length) == 1 | not)
    | "\(.file): wanted \(.verdict) \"\(.says)\", got \($got.status): \($told)"
    ' forms/*/out/results.json >mismatches
[[ ! -s mismatches ]] || { : >out && : >err && die "$(cat mismatches)"; }
