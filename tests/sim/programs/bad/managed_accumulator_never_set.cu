// expect: uninitialized
// The kernel adds to a managed array that has no values, and the host prints one.
#include <cstdio>

__global__ void accumulate(float* sums) { sums[threadIdx.x] += 1; }  // <-- here

int main() {
  float* sums;
  cudaMallocManaged(&sums, 32 * sizeof(float));
  accumulate<<<1, 32>>>(sums);
  cudaDeviceSynchronize();
  printf("%g\n", sums[3]);
  cudaFree(sums);
}
