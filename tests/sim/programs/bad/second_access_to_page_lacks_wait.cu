// expect: missing-sync
// The host may use the first half of the page. Its later read of the second half is the fault.
#include <cstdio>

__global__ void fill(int* half) { half[threadIdx.x] = 1; }

int main() {
  int* values;
  cudaMallocManaged(&values, 64 * sizeof(int));
  for (int i = 0; i < 64; i++) values[i] = 0;
  fill<<<1, 32>>>(values + 32);
  values[0] = 5;
  printf("%d\n", values[40]);  // <-- here
  cudaDeviceSynchronize();
  cudaFree(values);
}
