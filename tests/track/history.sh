#!/usr/bin/env bash
# A history names the commit of a step, whatever git or a crash has done to its lines.
# shellcheck source=tests/track/common.sh
source "$SOURCE_ROOT/tests/track/common.sh"
need_program git

export GIT_CONFIG_GLOBAL=/dev/null GIT_{AUTHOR,COMMITTER}_{NAME,EMAIL}=tester
git init -q -b main
echo 'history.jsonl merge=union' >.gitattributes
git add .gitattributes

# One case steps up at the fifth commit, one has a spike, and one steps down at the last. The commits are
# measured from the newest back, as when a history is begun late.
commits=()
for day in 1 2 3 4 5 6 7 8; do
    GIT_COMMITTER_DATE="2026-03-0$day 12:00" git commit -q --allow-empty -m "$day"
    commits[day]=$(git rev-parse HEAD)
    variation "$day.json" ".run.commit = \"${commits[day]}\" | .run.started = \"2026-04-0$((9 - day))T00:00:00Z\" |
        .results |= [(.[12] | scale(if $day >= 5 then 1.05 else 1 end)), (.[25] | scale(if $day == 3 then 1.3 else 1 end)),
                     (.[43] | scale(if $day == 8 then 0.8 else 1 end))]"
done

expect 0 history add history.jsonl 8.json 7.json
git add history.jsonl
git commit -qm base
git checkout -qb branch
expect 0 history add history.jsonl 6.json 5.json 4.json
git commit -qam theirs
git checkout -q main
expect 0 history add history.jsonl 3.json 4.json 2.json 1.json 8.json
has err 'added 4 runs'
git commit -qam ours
git merge -q branch -m merged

expect 0 history show history.jsonl
has out '2 of 3 cases stepped'
has out "+5.0%  ${commits[5]:0:8}, after ${commits[4]:0:8}"
has out "-20.0%  ${commits[8]:0:8}, after ${commits[7]:0:8}; not yet confirmed"
mv out clean
if command -v gnuplot >/dev/null; then
    lacks err failed
    has trends/plots/blur-naive-*.svg "+5.0% at ${commits[5]:0:8}"
fi
expect 0 history show history.jsonl --threshold 10% --filter 'blur/naive/*'
has out '0 of 1 case stepped'

{
    printf '\xef\xbb\xbf<<<<<<< HEAD\n'
    head -c 100 history.jsonl # torn, with the next line glued to it
    tac history.jsonl | sed 's/$/\r/'
    printf '=======\n\n%s\n>>>>>>> branch\n' "$(head -n 3 history.jsonl)"
    head -c 200 history.jsonl
} >rough.jsonl
expect 0 history show rough.jsonl
cmp out clean
has err '2 damaged lines, from line 2'

# Another model is kept apart, and adding changes nothing that was there.
cp rough.jsonl before
variation other.json '.device.name = "NVIDIA T4" | .results[] |= scale(9)' 6.json
expect 0 history add rough.jsonl other.json
cmp -n "$(wc -c <before)" before rough.jsonl
expect 0 history show rough.jsonl
has out 'NVIDIA H200 (132 SMs): 2 of 3'
has out 'NVIDIA T4 (132 SMs): 0 of 3'

cp 1.json before
expect 2 history add 1.json 2.json
has err 'not a history file'
cmp before 1.json
variation profiled.json '.results[].profiled = true'
expect 2 history add history.jsonl profiled.json
expect 2 history show history.jsonl --filter nothing
expect 2 history list history.jsonl
