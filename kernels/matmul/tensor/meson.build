portable_kernels += ['matmul/tensor/bf16_naive']
gpu_kernels += [
  'matmul/tensor/bf16_pipelined',
  'matmul/tensor/bf16_tuned',
  'matmul/tensor/bf16_wgmma',
  'matmul/tensor/bf16_wmma',
  'matmul/tensor/split',
]
