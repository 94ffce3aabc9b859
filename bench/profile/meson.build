bench_sources += files('choose.c', 'ncu.c', 'nsys.c', 'records.c', 'tool.c')
