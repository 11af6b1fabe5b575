// expect: uninitialized
// Half of the threads are missing, and the host compares whole vectors.
#include <cstdio>
#include <vector>

__global__ void ramp(int* out) { out[threadIdx.x] = threadIdx.x; }

int main() {
  std::vector<int> got(64), wanted(64);
  int* out;
  cudaMalloc(&out, 64 * sizeof(int));
  ramp<<<1, 32>>>(out);
  cudaMemcpy(got.data(), out, 64 * sizeof(int), cudaMemcpyDeviceToHost);  // <-- here
  puts(got == wanted ? "same" : "different");
  cudaFree(out);
}
