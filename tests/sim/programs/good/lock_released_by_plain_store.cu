// expect: clean
// A lock is released by a fence and a plain store: formally a race, but a common idiom.
#include <cstdio>

__global__ void add(int* lock, int* total) {
  if (threadIdx.x != 0) return;
  while (atomicCAS(lock, 0, 1) != 0) {
  }
  __threadfence();
  *total += blockIdx.x;
  __threadfence();
  *lock = 0;
}

int main() {
  int got, *lock, *total;
  cudaMalloc(&lock, sizeof got);
  cudaMalloc(&total, sizeof got);
  cudaMemset(lock, 0, sizeof got);
  cudaMemset(total, 0, sizeof got);
  add<<<16, 32>>>(lock, total);
  cudaMemcpy(&got, total, sizeof got, cudaMemcpyDeviceToHost);
  cudaFree(lock);
  cudaFree(total);
  puts(got == 120 ? "ok" : "wrong");
  return got != 120;
}
