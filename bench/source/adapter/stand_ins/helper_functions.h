// Stands in for the header of NVIDIA's samples that gathers the others, where a program's own copy is
// missing.
#pragma once

#include "helper_string.h"
#include "helper_timer.h"

#include <assert.h>
#include <math.h>

#include <algorithm>
#include <iostream>
#include <vector>
