// expect: missing-sync
// The download is in another stream than the kernel. It finds nothing written, but the missing wait is the fault.
__global__ void fill(int* out) { out[threadIdx.x] = 1; }

int main() {
  int *data, *result;
  cudaMalloc(&data, 128);
  cudaMallocHost(&result, 128);
  cudaStream_t compute, copy;
  cudaStreamCreate(&compute);
  cudaStreamCreate(&copy);
  fill<<<1, 32, 0, compute>>>(data);
  cudaMemcpyAsync(result, data, 128, cudaMemcpyDeviceToHost, copy);  // <-- here
  cudaStreamSynchronize(copy);
  cudaFree(data);
  cudaFreeHost(result);
}
