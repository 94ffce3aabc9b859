bench_sources += files('architecture.c', 'lesson.c', 'narrate.c', 'picture.c')
