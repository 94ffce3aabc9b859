# CUDA's runtime API for a program's host code: memory, copies, launches, streams and errors, all checked.
bench_sources += files('allocations.c', 'call.c', 'copies.c', 'crashes.c', 'device_printf.c', 'engine.c', 'graphs.c',
                       'hazards.c', 'host_inputs.c', 'nested.c',
                       'heaps.c', 'host_atomics.c', 'kernel_faults.c', 'launches.c', 'memory.c', 'properties.c', 'report.c',
                       'streams.c')

# Only modules call into these files, so the linker would leave them out.
foreach symbol : ['pb_copy', 'pb_cudaMalloc', 'pb_cudaGetDevice', '__wrap___tsan_atomic32_load', '__wrap_time']
  bench_deps += declare_dependency(link_args: '-Wl,--undefined=' + symbol)
endforeach
