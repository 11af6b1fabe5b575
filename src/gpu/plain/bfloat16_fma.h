// A fused multiply-add for bfloat16, for a device that has no such instruction.
#pragma once

#include <gpu/bfloat16.h>

namespace gpu::plain {

// Rounding the sum to a float and then to a bfloat16 can differ from rounding it once. It cannot differ if the first
// step rounds to odd: of the two floats around an inexact sum, it takes the one whose last bit is 1.
__device__ __forceinline__ gpuBfloat16 multiplyAdd(gpuBfloat16 a, gpuBfloat16 b, gpuBfloat16 c) {
  double product = double{gpuBfloat16ToFloat(a)} * gpuBfloat16ToFloat(b), addend = gpuBfloat16ToFloat(c);
  auto sum = static_cast<float>(product + addend);
  if (!isfinite(sum)) return gpuFloatToBfloat16(sum);
  double error = fabs(product) > fabs(addend) ? (product - sum) + addend : (addend - sum) + product;
  if (error != 0 && (__float_as_uint(sum) & 1) == 0) sum = nextafterf(sum, error > 0 ? INFINITY : -INFINITY);
  return gpuFloatToBfloat16(sum);
}

}  // namespace gpu::plain
