bench_sources += files('document.c', 'encoding.c', 'normalise.c', 'reader.c')
