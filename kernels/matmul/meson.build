portable_kernels += [
  'matmul/naive',
]

if fs.is_file('tensor/meson.build')
  subdir('tensor')
endif
