// expect: out-of-bounds
// The tile has no slot for its halo cell, so the halo lands in the shared array declared next.
#include <stdio.h>
#define BLOCK 64

__global__ void blend(const float* in, float* out) {
  __shared__ float tile[BLOCK];
  __shared__ float weight[2];
  int t = threadIdx.x;
  int i = blockIdx.x * blockDim.x + t;
  if (t < 2) weight[t] = 0.25f + 0.5f * t;
  __syncthreads();
  tile[t] = in[i];
  if (t == blockDim.x - 1) tile[t + 1] = in[i + 1];  // <-- here
  __syncthreads();
  out[i] = weight[0] * tile[t] + weight[1] * tile[t + 1];
}

int main() {
  const int n = 2 * BLOCK;
  float in[n + 1], out[n];
  for (int i = 0; i <= n; i++) in[i] = 4.0f * i;
  float *d_in, *d_out;
  cudaMalloc(&d_in, sizeof(in));
  cudaMalloc(&d_out, sizeof(out));
  cudaMemcpy(d_in, in, sizeof(in), cudaMemcpyHostToDevice);
  blend<<<2, BLOCK>>>(d_in, d_out);
  cudaMemcpy(out, d_out, sizeof(out), cudaMemcpyDeviceToHost);
  printf("out[0] = %g (want 3)\n", out[0]);
  cudaFree(d_in);
  cudaFree(d_out);
  return 0;
}
