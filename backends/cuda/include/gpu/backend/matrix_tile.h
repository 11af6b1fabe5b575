// Tensor cores from compute capability 7.5. Volta's lay their tiles out in another way, so it takes the plain path.
#pragma once

#include <gpu/plain/matrix_tile.h>

#if __CUDA_ARCH__ >= 750
#include "mma_instructions.h"

namespace gpu::backend {
using mma::loadSharedLines;
using mma::multiplyTiles;
}  // namespace gpu::backend
#else
namespace gpu::backend {
using plain::loadSharedLines;
using plain::multiplyTiles;
}  // namespace gpu::backend
#endif
