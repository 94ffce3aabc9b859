# Kernels that measure what the hardware allows.
