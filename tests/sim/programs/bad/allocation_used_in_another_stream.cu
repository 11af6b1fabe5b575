// expect: missing-sync
// Memory from cudaMallocAsync exists only from that point of its stream on.
__global__ void fill(int* out) {
  out[threadIdx.x] = 1;  // <-- here
}

int main() {
  cudaStream_t first, second;
  cudaStreamCreate(&first);
  cudaStreamCreate(&second);
  int* data;
  cudaMallocAsync(&data, 128, first);
  fill<<<1, 32, 0, second>>>(data);
  cudaDeviceSynchronize();
  cudaFree(data);
}
