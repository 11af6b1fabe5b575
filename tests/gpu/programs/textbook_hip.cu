// Exits with 0 and prints: ^sum 384, a full warp voted, on (sm_|gfx)
#include <hip/hip_bfloat16.h>
#include <hip/hip_fp16.h>
#include <hip/hip_runtime.h>
#include <stdio.h>

__constant__ int step;

template <typename T, int scale>
__global__ void count(T* results) {
  T value = step * scale;
  for (int distance = warpSize / 2; distance > 0; distance /= 2) value += __shfl_down(value, distance);
  unsigned long long voters = __ballot(1);
  if (hipThreadIdx_x % warpSize == 0) atomicAdd(&results[0], value);
  if (hipThreadIdx_x == 0) results[1] = __popcll(voters);
}

int main() {
  int three = 3, *host, *device;
  hipDeviceProp_t properties;
  hipGetDeviceProperties(&properties, 0);
  hipHostMalloc((void**)&host, 2 * sizeof(int));
  hipMalloc(&device, 2 * sizeof(int));
  hipMemset(device, 0, 2 * sizeof(int));
  hipMemcpyToSymbol(HIP_SYMBOL(step), &three, sizeof three);

  hipLaunchKernelGGL(HIP_KERNEL_NAME(count<int, 1>), dim3(1), dim3(128), 0, 0, device);
  hipMemcpy(host, device, 2 * sizeof(int), hipMemcpyDeviceToHost);

  printf("sum %d, %s voted, on %s\n", host[0], host[1] == properties.warpSize ? "a full warp" : "some lanes",
         properties.gcnArchName);
  hipFree(device);
  hipHostFree(host);
  return hipGetLastError() == hipSuccess ? 0 : 1;
}
