// expect: clean
// Initialised and implicitly zeroed __device__ variables, a __managed__ variable, cudaMemcpyFromSymbol and
// cudaGetSymbolAddress.
#include <cstdio>

__device__ int primes[4] = {2, 3, 5, 7};
__device__ int total;  // static storage starts at zero
__device__ int products[64];
__managed__ int scale = 2;
__managed__ int visits;

__global__ void fill() {
  int v = primes[threadIdx.x % 4] * scale;
  products[threadIdx.x] = v;
  atomicAdd(&total, v);
  atomicAdd(&visits, 1);
}

int main() {
  scale += 8;
  fill<<<1, 64>>>();
  cudaDeviceSynchronize();
  int sum = 0, h[64];
  void* address;
  cudaMemcpyFromSymbol(&sum, total, sizeof sum);
  cudaGetSymbolAddress(&address, products);
  cudaMemcpy(h, address, sizeof h, cudaMemcpyDeviceToHost);
  const int p[4] = {2, 3, 5, 7};
  bool ok = visits == 64 && sum == 16 * 17 * 10;
  for (int i = 0; i < 64; i++) ok = ok && h[i] == p[i % 4] * 10;
  ok = ok && cudaGetLastError() == cudaSuccess;
  puts(ok ? "ok" : "wrong");
  return ok ? 0 : 1;
}
