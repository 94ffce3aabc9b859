# The CUDA language as C++ headers, and how the C++ compiler builds a kernel for the CPU device.
cxx = meson.get_compiler('cpp')

# The language as nvcc has it: pointers of any type alias, and integers wrap.
emulation_language_args = ['-fno-strict-aliasing', '-fwrapv', '-ffp-contract=off', '-fno-math-errno',
                           '-Wno-unknown-pragmas', '-Wno-narrowing']

# checks.h takes over the sanitizer's handlers, with aliases that link-time optimisation would lose.
emulation_check_args = ['-fsanitize=bounds,alignment', '-fno-sanitize-recover=bounds,alignment', '-fno-lto',
                        '-fstack-clash-protection', '-g1']
emulation_check_args += cxx.get_supported_arguments('-ftrivial-auto-var-init=pattern') # rubbish in unset locals
if cxx.get_id() == 'gcc'
  # Loads are neither dropped, since they may throw, nor moved into a branch: a stray one faults even if unused.
  emulation_check_args += ['-fnon-call-exceptions', '-fno-delete-dead-exceptions', '-fno-tree-sink']
endif

emulation_include_folder = meson.current_source_dir() / 'include'
emulation_args = emulation_language_args + emulation_check_args + ['-I' + emulation_include_folder]

# A module finds its __shared__ variables through __tls_get_addr, which the CPU device answers with guarded
# memory.
emulation_module_args = cxx.first_supported_argument('-mtls-dialect=gnu', '-mtls-dialect=trad')
emulation_module_link_args = ['-Wl,--wrap=__tls_get_addr']

# Host code shares these functions with kernels, and bench/device/cpu/runtime/ tells the two apart. It may
# misalign an access, so that check must be able to return, and printf must stay printf.
emulation_module_args += ['-fsanitize-recover=alignment', '-fno-builtin-printf', '-U_FORTIFY_SOURCE']
wrapped = ['printf', 'exit', 'freopen', 'time',
           '_ZNSt13random_device9_M_getvalEv', 'pb_fault_assert', 'pb_fault_index', '__ubsan_handle_type_mismatch_v1', 'malloc',
           'calloc', 'realloc', 'free', '_Znwm', '_Znam', '_ZdlPv', '_ZdlPvm', '_ZdaPv', '_ZdaPvm',
           '__tsan_atomic_thread_fence', '__tsan_atomic_signal_fence']
foreach bits : [8, 16, 32, 64]
  foreach operation : ['load', 'store', 'exchange', 'fetch_add', 'fetch_sub', 'fetch_and', 'fetch_or', 'fetch_xor',
                       'compare_exchange_strong', 'compare_exchange_weak']
    wrapped += '__tsan_atomic@0@_@1@'.format(bits, operation)
  endforeach
endforeach
emulation_module_link_args += ['-Wl,--wrap=' + ',--wrap='.join(wrapped)]
