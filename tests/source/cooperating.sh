#!/usr/bin/env bash
# As sums.sh, for the other workloads whose threads work together on one result.
# shellcheck source=tests/source/annotated.sh
source "$SOURCE_ROOT/tests/source/annotated.sh"

PMPP_BENCH_ASK_NVCC=no check_annotated cooperating
