// Stands in for the toolkit's header on the CPU device.
#pragma once

#include "kernels/emulation/cuda.h"
