// expect: missing-sync
// The host reads the pinned buffer after cudaMemcpyAsync without synchronizing the stream first.
#include <stdio.h>

__global__ void triple(int* out) { out[threadIdx.x] = 3 * threadIdx.x; }

int main() {
  const int n = 256;
  int *h, *d;
  cudaMallocHost(&h, n * sizeof(int));
  cudaMalloc(&d, n * sizeof(int));
  for (int i = 0; i < n; i++) h[i] = 0;
  cudaStream_t stream;
  cudaStreamCreate(&stream);
  triple<<<1, n, 0, stream>>>(d);
  cudaMemcpyAsync(h, d, n * sizeof(int), cudaMemcpyDeviceToHost, stream);
  printf("h[10] = %d (want 30)\n", h[10]);  // <-- here
  cudaStreamDestroy(stream);
  cudaFree(d);
  cudaFreeHost(h);
  return 0;
}
