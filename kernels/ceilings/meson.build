# Kernels that measure what the hardware allows.
portable_kernels += 'ceilings/basic'
gpu_kernels += 'ceilings/tensor'
