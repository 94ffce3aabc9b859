portable_kernels += [
  'matmul/naive',
  'matmul/prefetched',
  'matmul/registers',
  'matmul/tiled',
  'matmul/tuned',
  'matmul/uncoalesced',
  'matmul/vectorised',
]
gpu_kernels += ['matmul/cublas']

if fs.is_file('tensor/meson.build')
  subdir('tensor')
endif
