// expect: clean
// A filter fills the front of a worst-case buffer; the host copies it all and reads only that front.
#include <cstdio>

__global__ void keepMultiples(int* out, int* count) {
  if (threadIdx.x % 3 == 0) out[atomicAdd(count, 1)] = threadIdx.x;
}

int main() {
  const int n = 99;
  int h[n], kept, sum = 0, *out, *count;
  cudaMalloc(&out, sizeof h);
  cudaMalloc(&count, sizeof kept);
  cudaMemset(count, 0, sizeof kept);
  keepMultiples<<<1, n>>>(out, count);
  cudaMemcpy(&kept, count, sizeof kept, cudaMemcpyDeviceToHost);
  cudaMemcpy(h, out, sizeof h, cudaMemcpyDeviceToHost);
  for (int i = 0; i < kept; i++) sum += h[i];
  cudaFree(out);
  cudaFree(count);
  bool ok = kept == 33 && sum == 1584;
  puts(ok ? "ok" : "wrong");
  return !ok;
}
