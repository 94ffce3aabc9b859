bench_sources += files('error.c', 'file.c', 'hash.c', 'memory.c', 'process.c', 'text.c')
