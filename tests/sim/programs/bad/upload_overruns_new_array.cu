// expect: invalid-copy
// The copy starts in the middle of the array, and takes the size of all of it.
#include <cstdio>

int main() {
  auto* host = new double[100]();
  double* device;
  cudaMalloc(&device, 100 * sizeof(double));
  cudaMemcpy(device, host + 50, 100 * sizeof(double), cudaMemcpyHostToDevice);  // <-- here
  cudaFree(device);
  delete[] host;
}
