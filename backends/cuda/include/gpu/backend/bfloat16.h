#pragma once

#include <cuda_bf16.h>

using gpuBfloat16 = __nv_bfloat16;
