#!/usr/bin/env bash
# scripts/setup leaves the GPU's code out only where it cannot be needed. Stand-ins record what it asks Meson for.
# shellcheck source=tests/common.sh
source "$SOURCE_ROOT/tests/common.sh"
[[ $(/sbin/ldconfig -p 2>/dev/null) != *libcuda.so.1* ]] || skip "this machine has an NVIDIA driver"

stand_in() { # NAME SCRIPT
    printf '#!/usr/bin/env bash\n%s\n' "$2" >"bin/$1" && chmod +x "bin/$1"
}
mkdir bin
stand_in dpkg-query 'echo installed'
stand_in nvcc 'echo release 13.0'
stand_in nvidia-smi 'exit 1'
stand_in ninja 'echo no work to do'
# shellcheck disable=SC2016 # expanded by the stand-in
stand_in meson 'echo "$*" >asked && mkdir -p "$BUILD" && touch "$BUILD/build.ninja"'

setup() { # FOLDER ARGUMENTS...
    echo nothing >asked
    PATH=$PWD/bin:$PATH BUILD=$PWD/$1 MESON_OPTIONS='' "$SOURCE_ROOT/scripts/setup" "${@:2}" 2>err
}

setup lean --for-here
has asked -Dcuda=disabled
has err 'for the CPU device alone'
setup lean --for-here
has asked nothing
setup lean
has asked -Dcuda=auto
setup lean --for-here
has asked nothing

setup full
lacks asked -Dcuda
has asked setup

setup moved --for-here
stand_in nvidia-smi 'echo 8.6'
setup moved --for-here
has asked '-Dgpu_archs=86 -Dcuda=auto'
