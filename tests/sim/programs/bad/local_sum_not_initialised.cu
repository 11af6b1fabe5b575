// expect: uninitialized
// The accumulator is declared without a value.
__global__ void dot(const float* x, float* out, int n) {
  float sum;
  for (int i = 0; i < n; i++) sum += x[i];  // <-- here
  out[threadIdx.x] = sum;
}

int main() {
  float *x, sum;
  cudaMalloc(&x, 64 * sizeof(float));
  cudaMemset(x, 0, 64 * sizeof(float));
  dot<<<1, 32>>>(x, x + 32, 32);
  cudaMemcpy(&sum, x + 32, sizeof sum, cudaMemcpyDeviceToHost);
  printf("%g\n", sum);
  cudaFree(x);
}
