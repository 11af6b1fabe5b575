// expect: race
// The block with the highest index need not be the last to run.
__global__ void mean(float* total, float* out) {
  atomicAdd(total, 1.0f);  // <-- here
  __syncthreads();
  if (blockIdx.x == gridDim.x - 1 && threadIdx.x == 0) *out = *total / 256;  // <-- here
}

int main() {
  float* data;
  cudaMalloc(&data, 2 * sizeof(float));
  cudaMemset(data, 0, sizeof(float));
  mean<<<4, 64>>>(data, data + 1);
  cudaFree(data);
}
