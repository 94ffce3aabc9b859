bench_sources += files('cache.c')
