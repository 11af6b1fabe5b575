// Drop-in for HIP programs.
#pragma once

#include <gpu/bfloat16.h>

using hip_bfloat16 = gpuBfloat16;
