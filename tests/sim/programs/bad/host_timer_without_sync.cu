// expect: missing-sync
// severity: warning
// The host's clock is read straight after the launch, so it times the launch and not the kernel.
#include <stdio.h>

#include <chrono>

__global__ void work(float* x) {
  float v = threadIdx.x;
  for (int k = 0; k < 5000; k++) v = v * 0.5f + 1;
  x[threadIdx.x] = v;
}

int main() {
  float h[256], *d;
  cudaMalloc(&d, sizeof h);
  auto begin = std::chrono::steady_clock::now();
  work<<<1, 256>>>(d);
  auto end = std::chrono::steady_clock::now();  // <-- here
  cudaMemcpy(h, d, sizeof h, cudaMemcpyDeviceToHost);
  printf("kernel took %g ms\n", std::chrono::duration<double, std::milli>(end - begin).count());
  cudaFree(d);
  return 0;
}
