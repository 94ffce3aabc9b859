# An oracle is NAME.c and NAME.h, for each workload that kernels/meson.build names.
reference_folder = meson.current_source_dir()
