// Exits with 0 and prints: ^Hello from thread 0$
#include <stdio.h>

__global__ void hello() { printf("Hello from thread %d\n", (int)threadIdx.x); }

int main() {
  hello<<<1, 1>>>();
  cudaDeviceSynchronize();
  return 0;
}
