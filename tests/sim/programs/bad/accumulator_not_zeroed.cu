// expect: uninitialized
// The counter comes straight from cudaMalloc and is added to without a cudaMemset.
#include <stdio.h>

__global__ void countEven(const int* in, int* count, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n && in[i] % 2 == 0) atomicAdd(count, 1);  // <-- here
}

int main() {
  const int n = 500;
  int h[n], count = 0;
  for (int i = 0; i < n; i++) h[i] = i;
  int *d_in, *d_count;
  cudaMalloc(&d_in, sizeof(h));
  cudaMalloc(&d_count, sizeof(int));
  cudaMemcpy(d_in, h, sizeof(h), cudaMemcpyHostToDevice);
  countEven<<<4, 128>>>(d_in, d_count, n);
  cudaMemcpy(&count, d_count, sizeof(int), cudaMemcpyDeviceToHost);
  printf("%d even numbers (want 250)\n", count);
  cudaFree(d_in);
  cudaFree(d_count);
  return 0;
}
