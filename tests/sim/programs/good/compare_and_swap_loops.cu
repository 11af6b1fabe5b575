// expect: clean
// Atomics made of compare-and-swap, which start with a plain load, and a plain test before atomicMax.
#include <cstdio>

__device__ void atomicMultiply(float* address, float factor) {
  int* bits = reinterpret_cast<int*>(address);
  int old = *bits, assumed;
  do {
    assumed = old;
    old = atomicCAS(bits, assumed, __float_as_int(factor * __int_as_float(assumed)));
  } while (old != assumed);
}

__managed__ float product = 1;
__managed__ int largest;

__global__ void update() {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  atomicMultiply(&product, i % 20 == 0 ? 2 : 1);
  if (i > largest) atomicMax(&largest, i);
}

int main() {
  update<<<4, 50>>>();
  cudaDeviceSynchronize();
  std::puts(product == 1024 && largest == 199 ? "ok" : "wrong");
}
