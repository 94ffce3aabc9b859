#!/usr/bin/env bash
# Follows the tutorial, the README and some pages' examples as a reader does, and finds each line of output that they quote.
# A `cuda` block whose first line is "// NAME.cu" is saved under that name, and a `console` block is run.
# shellcheck source=tests/common.sh
source "$SOURCE_ROOT/tests/common.sh"
need_device

mkdir build
ln -s "$PMPP_BENCH" build/pmpp-bench
cp -r "$SOURCE_ROOT/examples" .
export PATH=$PWD/build:$PATH PMPP_BENCH_ASK_NVCC=no CUDA_VISIBLE_DEVICES=""

# Each line of `quoted` is in `out`, in order, however the output is wrapped. A row of predicted times may be a fifth
# off, so that the model can be fitted again.
find_quoted() {
    awk '
    function number(word) { gsub(/^~|,|×$/, "", word); return word ~ /^[0-9]+(\.[0-9]+)?$/ ? word + 0 : 0 }
    function is_here(at,    i, a, b) {
        for (i = 1; i <= NF; i++) {
            a = number($i); b = number(words[at + i])
            if ($i "" != words[at + i] "" && !(/ ~[0-9]/ && a > 0.8 * b && a < 1.2 * b)) return 0
        }
        return 1
    }
    FILENAME == "out" { for (i = 1; i <= NF; i++) words[++count] = $i; next }
    $1 == "..." { next }
    {
        while (at < count && !is_here(at)) at++
        if (at >= count) { print; exit 1 }
        at += NF
    }' out quoted
}

commands=0
run_command() {
    [[ -n $command ]] || return 0
    local wanted=0 status=0 missing
    ! grep -qE '^(wrong|fault):|: error: ' quoted || wanted=1
    bash -c "$command" >out 2>&1 </dev/null || status=$?
    [[ $status == "$wanted" ]] || die "$command exited with $status, not $wanted"
    missing=$(find_quoted) || die "$command does not print: $missing"
    commands=$((commands + 1))
    command=""
}

follow() {
    local block="" command="" file="" line
    while IFS= read -r line; do
        case $block:$line in
        :'```'?*) block=${line#'```'} file="" ;;
        *:'```') run_command && block="" ;;
        cuda:*)
            [[ -n $file ]] || { file=${line#// } && : >"$file"; }
            printf '%s\n' "$line" >>"$file"
            ;;
        console:'$ '*) run_command && command=${line#'$ '} && : >quoted ;;
        console:*) if [[ $command == *\\ ]]; then command+=$'\n'$line; else printf '%s\n' "$line" >>quoted; fi ;;
        esac
    done <"$SOURCE_ROOT/$1"
}

follow docs/tutorial.md
((commands >= 12)) || die "only $commands commands were found"
has ladder/report.html padded.cu
has ladder/report.html "bank conflict"
has ladder/report.html "transpose/mine.cu, tiled.cu, padded.cu: Binding" # a note that files share stands once
for page in README.md docs/{races,counts,exec,whole-programs}.md; do follow "$page"; done
