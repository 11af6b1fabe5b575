// expect: missing-sync
// severity: warning
// A copy from pageable memory may return before its bytes arrive, and a non-blocking stream does not wait for it.
#include <cstdio>
#include <vector>

__global__ void twice(int* p) { p[threadIdx.x] *= 2; }  // <-- here

int main() {
  std::vector<int> h(256, 21);
  int* d;
  cudaStream_t stream;
  cudaMalloc(&d, 1024);
  cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking);
  cudaMemcpy(d, h.data(), 1024, cudaMemcpyHostToDevice);
  twice<<<1, 256, 0, stream>>>(d);  // <-- here
  cudaStreamSynchronize(stream);
  cudaMemcpy(h.data(), d, 1024, cudaMemcpyDeviceToHost);
  printf("%d (want 42)\n", h[0]);
  cudaStreamDestroy(stream);
  cudaFree(d);
}
