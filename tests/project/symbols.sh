#!/usr/bin/env bash
# The two builds of the kernels, archives $1 and $2, share no function: the linker would keep one of the two,
# and a GPU case could quietly run on the CPU.
# shellcheck source=tests/common.sh
source "$SOURCE_ROOT/tests/common.sh"

functions() { nm --demangle --defined-only "$1" | sed -n 's/^[0-9a-f]* W //p' | sort -u; }
in_both=$(comm -12 <(functions "$1") <(functions "$2") | { grep -vE '^([a-z ]+[&*]? )?std::' || true; })
[[ -z $in_both ]] || die "move these into an anonymous namespace: $in_both"

# A std::ifstream calls one of these, by the version of the C++ library, and a missing file must be noticed in both.
nm --dynamic --defined-only "$PMPP_BENCH" >exported
[[ $(grep -cE ' T fopen(64)?$' exported) == 2 ]] || die "the program must export fopen and fopen64"
