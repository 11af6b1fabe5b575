// expect: uninitialized
// Bits are set in a mask that nothing has cleared.
#include <cstdio>

__global__ void markOdd(unsigned* mask) {
  if (threadIdx.x % 2 == 1) atomicOr(mask, 1u << threadIdx.x);  // <-- here
}

int main() {
  unsigned *mask, bits;
  cudaMalloc(&mask, sizeof bits);
  markOdd<<<1, 32>>>(mask);
  cudaMemcpy(&bits, mask, sizeof bits, cudaMemcpyDeviceToHost);
  printf("%x\n", bits);
}
