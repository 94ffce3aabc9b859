bench_sources += files('device.c')
if have_cuda and fs.is_file('cuda/meson.build')
  subdir('cuda')
  settings.set10('PMPP_HAVE_CUDA', true)
endif
if have_cpu_device and fs.is_file('cpu/meson.build')
  subdir('cpu')
  settings.set10('PMPP_HAVE_CPU_DEVICE', true)
endif
