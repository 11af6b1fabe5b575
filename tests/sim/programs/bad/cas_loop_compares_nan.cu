// expect: hang
// help: a NaN is equal to nothing
// A compare-and-swap loop compares floats and not their bits, so it never ends once the cell holds a NaN.
#include <cmath>
#include <cstdio>

__global__ void product(const float* factors, float* cell) {
  float expected, found = 1.0f;
  do {
    expected = found;
    int next = __float_as_int(expected * factors[threadIdx.x]);
    found = __int_as_float(atomicCAS(reinterpret_cast<int*>(cell), __float_as_int(expected), next));
  } while (found != expected);  // <-- here
}

int main() {
  float h[4] = {NAN, 2, 3, 4}, result = 1, *factors, *cell;
  cudaMalloc(&factors, sizeof h), cudaMalloc(&cell, sizeof result);
  cudaMemcpy(factors, h, sizeof h, cudaMemcpyHostToDevice);
  cudaMemcpy(cell, &result, sizeof result, cudaMemcpyHostToDevice);
  product<<<1, 4>>>(factors, cell);
  cudaMemcpy(&result, cell, sizeof result, cudaMemcpyDeviceToHost);
  printf("product = %g (want nan)\n", result);
  cudaFree(factors), cudaFree(cell);
}
