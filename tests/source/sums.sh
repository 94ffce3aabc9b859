#!/usr/bin/env bash
# As host.sh, for reductions and scans.
# shellcheck source=tests/source/annotated.sh
source "$SOURCE_ROOT/tests/source/annotated.sh"

PMPP_BENCH_ASK_NVCC=no check_annotated sums
