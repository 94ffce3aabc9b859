// Stands in for the toolkit's header on the CPU device.
#pragma once

#include "bench/device/cpu/language/cuda.h"
