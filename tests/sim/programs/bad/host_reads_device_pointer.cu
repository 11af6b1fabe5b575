// expect: device-pointer-on-host
// The host prints the result through the cudaMalloc pointer instead of copying it back.
#include <stdio.h>

__global__ void multiply(int a, int b, int* product) { *product = a * b; }

int main() {
  int* d_product;
  cudaMalloc((void**)&d_product, sizeof(int));
  multiply<<<1, 1>>>(6, 7, d_product);
  cudaDeviceSynchronize();
  printf("6 * 7 = %d (want 42)\n", *d_product);  // <-- here
  cudaFree(d_product);
  return 0;
}
