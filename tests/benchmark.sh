#!/usr/bin/env bash
# Runs the shipped config $1 into the folder $2. It skips if this machine can run none of its cases.
status=0
output=$("$PMPP_BENCH" run "$SOURCE_ROOT/configs/$1.json" --out "$2" 2>&1) || status=$?
echo "$output"
[[ $output != *"every case was skipped"* ]] || exit 77
exit "$status"
