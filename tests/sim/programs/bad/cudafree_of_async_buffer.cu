// expect: missing-sync
// cudaFree does not wait for a buffer from cudaMallocAsync, so the kernel may use it after it is freed.
#include <cstdio>

__global__ void use(int* p) { p[0] = 1; }  // <-- here

int main() {
  int* d;
  cudaStream_t stream;
  cudaStreamCreate(&stream);
  cudaMallocAsync(&d, sizeof(int), stream);
  use<<<1, 1, 0, stream>>>(d);
  cudaFree(d);  // <-- here
  printf("%s\n", cudaGetErrorName(cudaStreamSynchronize(stream)));
  cudaStreamDestroy(stream);
}
