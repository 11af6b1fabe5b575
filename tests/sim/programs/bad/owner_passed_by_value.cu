// expect: use-after-free
// help: a launch copies its arguments
// A class that frees its buffer in its destructor is passed to a kernel by value; the copy's destructor frees it.
#include <stdio.h>

struct Buffer {
  int* data;
  Buffer(int n) { cudaMalloc(&data, n * sizeof(int)); }
  ~Buffer() { cudaFree(data); }
};

__global__ void fill(Buffer b) { b.data[threadIdx.x] = 7; }

int main() {
  int h[32] = {};
  Buffer b(32);
  fill<<<1, 32>>>(b);                                       // <-- cause
  cudaMemcpy(h, b.data, sizeof h, cudaMemcpyDeviceToHost);  // <-- here
  printf("%d (want 7)\n", h[0]);
  return 0;
}
