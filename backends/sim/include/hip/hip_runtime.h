// Drop-in for HIP programs. The simulator has HIP's maskless warp functions of its own.
#pragma once

#include <hip/hip_runtime_api.h>
#include <hip/hip_vector_types.h>

// AMD's header brings these in, and programs rely on that.
#include <algorithm>
#include <cstring>
#include <limits>
#include <string>
#include <thread>
