// expect: clean
// HIP's names, launch macro, vector operators and shuffles without a mask.
#include <hip/hip_runtime.h>

#include <cstdio>

__global__ void countLanes(int* out) {
  float2 pair = make_float2(1, 2);
  pair += 2 * pair - pair / 2;
  int count = pair.y == 5 ? 1 : 0;
  for (int step = warpSize / 2; step > 0; step /= 2) count += __shfl_down(count, step);
  if (hipThreadIdx_x == 0) *out = count;
}

int main() {
  hipDeviceProp_t device;
  int *out, count = 0;
  bool ok = hipGetDeviceProperties(&device, 0) == hipSuccess && hipMalloc(&out, sizeof count) == hipSuccess;
  hipLaunchKernelGGL(countLanes, dim3(1), dim3(128), 0, 0, out);
  ok = ok && hipMemcpyDtoH(&count, out, sizeof count) == hipSuccess && hipFree(out) == hipSuccess;
  std::puts(ok && count == device.warpSize ? "ok" : "wrong");
}
