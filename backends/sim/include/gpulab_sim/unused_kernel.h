// A file that has only device functions gets this, so that the host registers its device code.
#pragma once

#include "../cuda_runtime.h"

__attribute__((used)) static __global__ void gpulabSimUnusedKernel() {}
