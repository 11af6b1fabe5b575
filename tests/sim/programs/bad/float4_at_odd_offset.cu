// expect: misaligned
// Rows are 5 floats long, so most rows do not start on the 16-byte boundary that a float4 load needs.
#include <stdio.h>

__global__ void rowSums(const float* m, float* out, int cols) {
  const float* row = m + threadIdx.x * cols;
  float4 v = *(const float4*)row;  // <-- here
  out[threadIdx.x] = v.x + v.y + v.z + v.w + row[4];
}

int main() {
  const int rows = 32, cols = 5;
  float m[rows * cols], out[rows] = {0};
  for (int i = 0; i < rows * cols; i++) m[i] = 1;
  float *d_m, *d_out;
  cudaMalloc(&d_m, sizeof(m));
  cudaMalloc(&d_out, sizeof(out));
  cudaMemcpy(d_m, m, sizeof(m), cudaMemcpyHostToDevice);
  rowSums<<<1, rows>>>(d_m, d_out, cols);
  cudaMemcpy(out, d_out, sizeof(out), cudaMemcpyDeviceToHost);
  printf("row 1 = %g (want 5)\n", out[1]);
  cudaFree(d_m);
  cudaFree(d_out);
  return 0;
}
