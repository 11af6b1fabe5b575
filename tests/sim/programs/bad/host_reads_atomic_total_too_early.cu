// expect: missing-sync
// An atomic is safe against other threads, and not against the host.
#include <cstdio>

__global__ void count(int* total) { atomicAdd(total, 1); }

int main() {
  int* total;
  cudaMallocManaged(&total, sizeof(int));
  *total = 0;
  count<<<1, 32>>>(total);
  std::printf("%d\n", *total);  // <-- here
  cudaFree(total);
}
