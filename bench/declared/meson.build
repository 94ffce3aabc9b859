bench_sources += files('buffers.c', 'declaration.c', 'declared.c', 'formula.c', 'npy.c', 'oracle.c', 'problems.c',
                       'signature.c', 'values.c', 'words.c')
