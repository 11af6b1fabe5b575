// expect: missing-sync
// A launch returns at once, also when the kernel writes managed memory.
#include <cstdio>

__global__ void fill(int* out) { out[threadIdx.x] = threadIdx.x; }

int main() {
  int* out;
  cudaMallocManaged(&out, 32 * sizeof(int));
  fill<<<1, 32>>>(out);
  std::printf("%d\n", out[5]);  // <-- here
  cudaFree(out);
}
