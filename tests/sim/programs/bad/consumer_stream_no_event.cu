// expect: missing-sync
// The consumer runs in a second non-blocking stream with no event to make it wait for the producer.
#include <stdio.h>

__global__ void produce(int* mid) { mid[threadIdx.x] = threadIdx.x; }

__global__ void consume(const int* mid, int* out) {
  out[threadIdx.x] = mid[threadIdx.x] + 100;  // <-- here
}

int main() {
  const int n = 128;
  int h[n];
  int *d_mid, *d_out;
  cudaMalloc(&d_mid, sizeof(h));
  cudaMalloc(&d_out, sizeof(h));
  cudaMemset(d_mid, 0, sizeof(h));
  cudaDeviceSynchronize();
  cudaStream_t first, second;
  cudaStreamCreateWithFlags(&first, cudaStreamNonBlocking);
  cudaStreamCreateWithFlags(&second, cudaStreamNonBlocking);
  produce<<<1, n, 0, first>>>(d_mid);
  consume<<<1, n, 0, second>>>(d_mid, d_out);
  cudaDeviceSynchronize();
  cudaMemcpy(h, d_out, sizeof(h), cudaMemcpyDeviceToHost);
  printf("h[7] = %d (want 107)\n", h[7]);
  cudaStreamDestroy(first);
  cudaStreamDestroy(second);
  cudaFree(d_mid);
  cudaFree(d_out);
  return 0;
}
