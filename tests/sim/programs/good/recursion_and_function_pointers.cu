// expect: clean
// Lanes that recurse to different depths, call through a table, and take different arms of a switch.
#include <cstdio>

__host__ __device__ int fibonacci(int n) { return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2); }
__device__ int twice(int x) { return 2 * x; }
__device__ int negate(int x) { return -x; }
__device__ int (*operations[2])(int) = {twice, negate};

__host__ __device__ int skipAndStop(int x) {
  int sum = 0;
  for (int i = 0;; i++) {
    if (i % 3 == x % 3) continue;
    if (i > x) break;
    switch (i % 5) {
      case 0: sum += 1; break;
      case 1: sum += 10; break;
      case 2: sum *= 2; break;
      default: sum -= 3;
    }
  }
  return sum;
}

__global__ void work(int* out) {
  out[threadIdx.x] = operations[threadIdx.x % 2](fibonacci(threadIdx.x % 12)) + skipAndStop(threadIdx.x);
}

int main() {
  int* out;
  cudaMallocManaged(&out, 70 * sizeof(int));
  work<<<1, 70>>>(out);
  cudaDeviceSynchronize();
  bool ok = true;
  for (int t = 0; t < 70; t++) ok = ok && out[t] == (t % 2 ? -1 : 2) * fibonacci(t % 12) + skipAndStop(t);
  std::puts(ok ? "ok" : "wrong");
  cudaFree(out);
}
