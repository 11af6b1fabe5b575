// expect: clean
// Many threads store the same value to one flag with plain stores: formally a write-write race, but a textbook idiom
// whose result is always the same.
#include <cstdio>

__global__ void contains(const int* v, int n, int key, int* found) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n && v[i] == key) *found = 1;  // nobody reads it during the kernel
}

int main() {
  const int n = 2000;
  int h[n], *v, *found;
  for (int i = 0; i < n; i++) h[i] = i % 7;
  cudaMalloc(&v, sizeof h);
  cudaMalloc(&found, sizeof(int));
  cudaMemcpy(v, h, sizeof h, cudaMemcpyHostToDevice);
  bool ok = true;
  for (int key = 5; key <= 8; key++) {
    int got = -1;
    cudaMemset(found, 0, sizeof(int));
    contains<<<8, 256>>>(v, n, key, found);
    cudaMemcpy(&got, found, sizeof got, cudaMemcpyDeviceToHost);
    ok = ok && got == (key < 7);
  }
  cudaFree(v);
  cudaFree(found);
  ok = ok && cudaGetLastError() == cudaSuccess;
  puts(ok ? "ok" : "wrong");
  return ok ? 0 : 1;
}
