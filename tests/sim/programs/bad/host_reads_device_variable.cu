// expect: device-pointer-on-host
// The host has only a name for a __device__ variable, and no copy of its value.
#include <cstdio>

__device__ int total;

__global__ void count() { atomicAdd(&total, 1); }

int main() {
  count<<<1, 32>>>();
  cudaDeviceSynchronize();
  std::printf("%d\n", total);  // <-- here
}
