bench_sources += files('csv.c', 'diagnosis.c', 'escape.c', 'format.c', 'outline.c', 'outputs.c', 'remarks.c',
                       'table.c', 'why.c')
