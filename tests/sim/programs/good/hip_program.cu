// expect: clean
// HIP's names, launch macro and shuffles without a mask.
#include <hip/hip_runtime.h>

#include <cstdio>

__global__ void countLanes(int* out) {
  int count = 1;
  for (int step = warpSize / 2; step > 0; step /= 2) count += __shfl_down(count, step);
  if (hipThreadIdx_x == 0) *out = count;
}

int main() {
  hipDeviceProp_t device;
  int *out, count = 0;
  bool ok = hipGetDeviceProperties(&device, 0) == hipSuccess && hipMalloc(&out, sizeof count) == hipSuccess;
  hipLaunchKernelGGL(countLanes, dim3(1), dim3(128), 0, 0, out);
  ok = ok && hipMemcpy(&count, out, sizeof count, hipMemcpyDeviceToHost) == hipSuccess && hipFree(out) == hipSuccess;
  std::puts(ok && count == device.warpSize ? "ok" : "wrong");
}
