// expect: uninitialized
// The input is allocated and not copied, and a kernel passes it on unchanged.
__global__ void reverse(const int* in, int* out) {
  out[threadIdx.x] = in[31 - threadIdx.x];  // <-- here
}

int main() {
  int *in, *out, result[32];
  cudaMalloc(&in, sizeof result);
  cudaMalloc(&out, sizeof result);
  reverse<<<1, 32>>>(in, out);
  cudaMemcpy(result, out, sizeof result, cudaMemcpyDeviceToHost);
  printf("%d\n", result[0]);
  cudaFree(in);
  cudaFree(out);
}
