#pragma once

namespace gpu::backend {

__device__ __forceinline__ float fastExp2(float x) {
  float power;
  asm("ex2.approx.ftz.f32 %0, %1;" : "=f"(power) : "f"(x));
  return power;
}

}  // namespace gpu::backend
