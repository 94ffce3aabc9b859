#!/usr/bin/env bash
# No death, full disk or second run loses or doubles a result.
# shellcheck source=tests/common.sh
source "$SOURCE_ROOT/tests/common.sh"
need_device

sweep() { # SEED
    jq -n --argjson seed "$1" '{workload: "vecadd", variants: ["naive"], sizes: [range(1000; 1040)],
        blocks: [64, 256], seed: $seed, timing: {min_samples: 5, max_samples: 5}}' >sweep.json
}
journalled() { grep -c '^{"result"' "$1/journal.jsonl" 2>/dev/null || true; }
start() { # FOLDER RESULTS: starts a run, and waits until its journal has that many
    # Bash has a job in the background ignore SIGINT; env gives it back.
    env --default-signal=INT "$PMPP_BENCH" sweep.json --device "$DEVICE" --resume --out "$1" >log 2>&1 &
    pid=$!
    until (($(journalled "$1") + 0 >= $2)) || ! kill -0 "$pid" 2>/dev/null; do sleep 0.002; done
}
worker_of() { tr -d ' ' 2>/dev/null <"/proc/$1/task/$1/children" || true; }
is_gone() {
    for _ in {1..200}; do
        [[ -e /proc/$1/exe ]] || return 0
        sleep 0.05
    done
    return 1
}
samples() { jq -c '[.results[].samples_us]' "$1/results.json"; }

sweep 1
expect 0 sweep.json --device "$DEVICE" --out whole
ids=$(jq -c '[.results[].id]' whole/results.json)
[[ ! -e whole/journal.jsonl ]] || die "a finished run kept its journal"

# SIGKILL at random moments, of the supervisor or of the worker.
RANDOM=7
for round in 1 2 3 4 5; do
    start killed $(($(journalled killed) + 1 + RANDOM % 8))
    worker=$(worker_of "$pid")
    if ((round == 3)); then kill -KILL "$worker" && sleep 0.1; fi
    kill -KILL "$pid" 2>/dev/null || true
    wait "$pid" 2>/dev/null || true
    [[ -z $worker ]] || is_gone "$worker" || die "the worker outlived its supervisor"
done
printf '\n{"result":{"id":"torn' >>killed/journal.jsonl
expect 0 sweep.json --device "$DEVICE" --resume --out killed
lacks err ": 0 kept"
holds killed/results.json "[.results[].id] == $ids and all(.results[]; .status == \"ok\")"

# Ctrl-C, with a second run knocking meanwhile.
start stopped 4
kill -STOP "$pid"
worker=$(worker_of "$pid")
expect 3 sweep.json --device "$DEVICE" --out stopped && has err "another run is writing"
kill -INT "$pid" && kill -CONT "$pid"
status=0 && wait "$pid" || status=$?
((status == 130)) || die "an interrupted run exited with $status"
is_gone "$worker" || die "the worker outlived an interrupt"
holds stopped/results.json '(.results | length) >= 4 and (.results | length) < .run.planned'
has log "--resume"

# --resume keeps what holds, even outside a filter, and redoes what a change touches.
before=$(samples whole)
expect 0 sweep.json --device "$DEVICE" --resume --out whole --filter '*/1000/*' && has err "80 kept, 0 to run"
[[ $(samples whole) == "$before" ]] || die "--resume changed a result"
sweep 2
expect 0 sweep.json --device "$DEVICE" --resume --out whole --filter '*/1000/*' && has err "0 kept, 2 to run"
expect 0 sweep.json --device "$DEVICE" --out whole --filter '*/1001/*'
holds whole/results.previous.json '.results | length == 80'
holds whole/results.previous.2.json '.results | length == 2'

# A GPU's results are neither resumed on the CPU device nor lost to it.
mkdir gpu && jq '.device.kind = "cuda" | .device.name = "A GPU"' whole/results.json >gpu/results.json
expect 3 sweep.json --device cpu --resume --out gpu && has err "was begun on A GPU"
expect 0 sweep.json --device cpu --out gpu --filter '*/1001/*'
holds gpu/results.previous.json '.device.name == "A GPU"'

touch file
expect 3 sweep.json --device "$DEVICE" --out file/inside && has err "cannot create the folder"
lacks err "cases"

# A limit on file size stands in for a full disk.
before=$(samples killed)
(
    ulimit -f 16
    expect 3 sweep.json --device "$DEVICE" --out killed && has err "cannot write"
)
[[ $(samples killed) == "$before" ]] || die "a full disk damaged the earlier results"
[[ -z $(find killed -name '*.tmp') ]] || die "a temporary file was left"
