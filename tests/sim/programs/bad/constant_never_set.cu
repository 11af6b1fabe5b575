// expect: uninitialized
// severity: warning
// The weights are never copied to the device.
#include <cstdio>

__constant__ float weights[4];

__global__ void weigh(float* out) { out[threadIdx.x] = weights[threadIdx.x]; }  // <-- here

int main() {
  float* out;
  cudaMalloc(&out, 4 * sizeof(float));
  weigh<<<1, 4>>>(out);
  cudaFree(out);
}
