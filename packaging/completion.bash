# shellcheck shell=bash
# Completion for pmpp-bench. The words come from the program's own help, so they are never out of date.
_pmpp_bench() {
    local program=$1 word=$2 previous=$3 command=${COMP_WORDS[1]} words=''
    local commands
    commands=$("$program" --help | sed -n '/^Commands:/,/^$/s/^  \([a-z]*\) .*/\1/p')
    grep -qxF -- "$command" <<<"$commands" || command=run

    if ((COMP_CWORD == 1)) && [[ $word != -* ]]; then
        words=$commands
    elif [[ $previous == --device ]]; then
        words='auto cuda cpu'
    elif [[ $previous == --as || $previous == list || $previous == explain ]]; then
        words=$("$program" list | sed -n 's/^\([a-z0-9_]*\):.*/\1/p')
    elif [[ $word == -* ]]; then
        words="--help $("$program" "$command" --help | sed -n 's/^  \(--[a-z-]*\) .*/\1/p')"
    fi
    mapfile -t COMPREPLY < <(compgen -W "$words" -- "$word")
}
complete -o default -F _pmpp_bench pmpp-bench
