#pragma once

namespace gpu::backend {

__device__ __forceinline__ float fastExp2(float x) { return exp2f(x); }

}  // namespace gpu::backend
