// Drop-in: hipCUB is CUB.
#pragma once

#include <cub/cub.cuh>
// It renames functions that CUB calls.
#include <hip/hip_runtime.h>

namespace hipcub = cub;
