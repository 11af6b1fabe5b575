// expect: out-of-bounds
// A copy-pasted launch fills the small bias buffer with the weights' length and spills into the next allocation.
#include <stdio.h>

__global__ void fill(float* p, float value, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) p[i] = value;  // <-- here
}

int main() {
  const int nBias = 128, nWeights = 512;
  float *d_bias, *d_weights;
  cudaMalloc(&d_bias, nBias * sizeof(float));
  cudaMalloc(&d_weights, nWeights * sizeof(float));
  fill<<<4, 128>>>(d_bias, 0.0f, nWeights);
  fill<<<4, 128>>>(d_weights, 1.0f, nWeights);
  float bias[nBias], weights[nWeights];
  cudaMemcpy(bias, d_bias, sizeof(bias), cudaMemcpyDeviceToHost);
  cudaMemcpy(weights, d_weights, sizeof(weights), cudaMemcpyDeviceToHost);
  printf("bias %g, weight %g (want 0, 1)\n", bias[0], weights[0]);
  cudaFree(d_bias);
  cudaFree(d_weights);
  return 0;
}
