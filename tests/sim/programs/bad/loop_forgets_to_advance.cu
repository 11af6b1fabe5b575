// expect: hang
// The index never moves on. The sum in memory keeps changing, but nothing that decides the loop does.
__global__ void total(const int* in, int* out, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  while (i < n) out[i] += in[i] + 1;  // <-- here
}

int main() {
  int* data;
  cudaMalloc(&data, 2048 * sizeof(int));
  cudaMemset(data, 0, 2048 * sizeof(int));
  total<<<4, 256>>>(data, data + 1024, 1000);
  cudaDeviceSynchronize();
}
