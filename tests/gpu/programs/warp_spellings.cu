// The warp functions with each type of mask that programs use. This file is only compiled. With HIP_MASKS it must get
// no warning, which shows that no 64-bit mask was cut to 32 bits.
#include <hip/hip_runtime.h>
#include <stdint.h>

template <typename Mask>
__device__ void useEveryFunction(Mask mask, float* floats, unsigned long long* out) {
  int value = out[0], allEqual;
  unsigned distance = threadIdx.x;
  __syncwarp(mask);
  floats[0] = __shfl_sync(mask, floats[1], distance) + __shfl_sync(mask, double{floats[2]}, 0, 16);
  floats[1] = __shfl_down_sync(mask, floats[2], distance) + __shfl_down_sync(mask, floats[3], 1);
  floats[2] = __shfl_up_sync(mask, value, distance, 8) + __shfl_up_sync(mask, value, 1);
  floats[3] = __shfl_xor_sync(mask, out[1], distance) + __shfl_xor_sync(mask, distance, 1, 8u);
  out[0] = __ballot_sync(mask, value > 0) + __any_sync(mask, value) + __all_sync(mask, distance);
  out[1] = __match_any_sync(mask, value) + __match_all_sync(mask, floats[0], &allEqual);
  out[2] = __reduce_add_sync(mask, value) + __reduce_min_sync(mask, distance) + __reduce_xor_sync(mask, distance);
}

__global__ void kernel(float* floats, unsigned long long* out) {
  __syncwarp();
  out[3] = __ffs(__activemask());
  useEveryFunction(__activemask(), floats, out);
#ifdef HIP_MASKS
  useEveryFunction(~0ull, floats, out);
  useEveryFunction(uint64_t{0xffff0000ffff}, floats, out);
  useEveryFunction(0xffffffffff, floats, out);
#else
  useEveryFunction(0xffffffff, floats, out);
  useEveryFunction(0xffff, floats, out);
#endif
}
