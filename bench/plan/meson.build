bench_sources += files('config.c', 'expand.c', 'problem.c', 'select.c', 'settings.c', 'shapes.c', 'subject.c',
                       'sweep.c', 'typed.c', 'variants.c')
