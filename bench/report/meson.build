bench_sources += files('counters.c', 'csv.c', 'diagnosis.c', 'escape.c', 'family.c', 'format.c', 'outline.c',
                       'outputs.c', 'remarks.c', 'sheet.c', 'table.c', 'why.c')
