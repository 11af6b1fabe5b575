// expect: uninitialized
// The kernel adds into its output, which came straight from cudaMalloc.
__global__ void accumulate(float* out) {
  out[threadIdx.x] += 1.0f;  // <-- here
}

int main() {
  float *out, result[32];
  cudaMalloc(&out, sizeof result);
  accumulate<<<1, 32>>>(out);
  cudaMemcpy(result, out, sizeof result, cudaMemcpyDeviceToHost);
  printf("%g\n", result[0]);
  cudaFree(out);
}
