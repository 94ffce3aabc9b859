# shellcheck shell=bash
# Sourced by each end-to-end test, which then runs in an empty folder of its own.
# Meson sets PMPP_BENCH, SOURCE_ROOT and DEVICE (cpu or cuda).
set -euo pipefail

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"

die() {
    echo "FAILED at line ${BASH_LINENO[-2]}: $*" >&2
    tail -n 40 out err >&2 2>/dev/null || true
    exit 1
}

skip() {
    echo "skipped: $*"
    exit 77
}

need_device() {
    "$PMPP_BENCH" doctor --device "$DEVICE" >/dev/null 2>&1 || skip "no $DEVICE device"
}

need_program() {
    command -v "$1" >/dev/null || skip "$1 is not installed"
}

# expect STATUS ARGUMENTS...: runs the program, and keeps what it prints in the files out and err.
expect() {
    local wanted=$1 status=0
    shift
    "$PMPP_BENCH" "$@" >out 2>err || status=$?
    [[ $status == "$wanted" ]] || die "pmpp-bench $* exited with $status, not $wanted"
}

# has FILE TEXT, lacks FILE TEXT
has() { grep -qF -- "$2" "$1" || die "$1 lacks: $2"; }
lacks() { ! grep -qF -- "$2" "$1" || die "$1 has: $2"; }

# holds FILE FILTER [JQ OPTIONS]: the jq filter is true of the file.
holds() { jq -e "${@:3}" "$2" "$1" >/dev/null || die "not true of $1: $2"; }
