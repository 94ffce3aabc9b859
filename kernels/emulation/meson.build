# How the C++ compiler builds a kernel for the CPU device.
emulation_args = []
emulation_ready = false
