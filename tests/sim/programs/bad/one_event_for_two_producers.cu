// expect: missing-sync
// help: only its latest record
// One event is recorded in two streams in turn; the second record replaces the first, so only one producer is awaited.
#include <cstdio>

__global__ void fill(int* v, int value) { v[threadIdx.x] = value; }
__global__ void combine(const int* a, const int* b, int* out) {
  out[threadIdx.x] = a[threadIdx.x] + b[threadIdx.x];  // <-- here
}

int main() {
  const int n = 32;
  int *a, *b, *out, h[n];
  cudaMalloc(&a, sizeof h), cudaMalloc(&b, sizeof h), cudaMalloc(&out, sizeof h);
  cudaStream_t left, right, last;
  cudaStreamCreate(&left), cudaStreamCreate(&right), cudaStreamCreate(&last);
  cudaEvent_t done;
  cudaEventCreateWithFlags(&done, cudaEventDisableTiming);
  fill<<<1, n, 0, left>>>(a, 5);
  fill<<<1, n, 0, right>>>(b, 6);
  cudaEventRecord(done, left);
  cudaEventRecord(done, right);
  cudaStreamWaitEvent(last, done, 0);
  combine<<<1, n, 0, last>>>(a, b, out);
  cudaMemcpy(h, out, sizeof h, cudaMemcpyDeviceToHost);
  printf("h[0] = %d (want 11)\n", h[0]);
  cudaEventDestroy(done);
  cudaStreamDestroy(left), cudaStreamDestroy(right), cudaStreamDestroy(last);
  cudaFree(a), cudaFree(b), cudaFree(out);
}
