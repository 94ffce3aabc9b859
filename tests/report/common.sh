# shellcheck shell=bash
# shellcheck source=tests/common.sh
source "$SOURCE_ROOT/tests/common.sh"

# invent FILE EXPRESSION: writes results that an expression of invent.jq describes.
invent() {
    mkdir -p "$(dirname "$1")"
    jq -nc -L "$SOURCE_ROOT/tests/report" "include \"invent\"; $2" >"$1"
}

# matches FILE PATTERN: some line matches the extended regular expression.
matches() { grep -qE -- "$2" "$1" || die "no line of $1 matches: $2"; }

# fits FILE: no line is over 120 characters.
fits() { holds "$1" 'split("\n") | all(length <= 120)' -Rs; }
