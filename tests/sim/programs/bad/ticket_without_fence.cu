// expect: race
// The last block reads the others' results, which nothing has made visible.
__device__ unsigned ticket;

__global__ void total(int* partial, int* result) {
  partial[blockIdx.x] = 1;  // <-- here
  if (atomicInc(&ticket, gridDim.x) != gridDim.x - 1) return;
  int sum = 0;
  for (int b = 0; b < gridDim.x; b++) sum += partial[b];  // <-- here
  *result = sum;
}

int main() {
  int* data;
  cudaMalloc(&data, 9 * sizeof(int));
  total<<<8, 1>>>(data, data + 8);
  cudaFree(data);
}
