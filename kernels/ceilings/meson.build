# Kernels that measure what the hardware allows.
portable_kernels += 'ceilings/basic'
if fs.is_file('tensor.cu')
  gpu_kernels += 'ceilings/tensor'
endif
