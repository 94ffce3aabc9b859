bench_sources += files('comparison.c', 'device.c', 'forms.c', 'forms_json.c', 'forms_junit.c', 'json.c', 'noise.c')
