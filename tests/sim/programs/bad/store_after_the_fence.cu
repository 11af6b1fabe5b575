// expect: race
// The fence comes before the store that it should publish.
__device__ unsigned ticket;

__global__ void total(int* partial, int* result) {
  __threadfence();
  partial[blockIdx.x] = 1;                                                   // <-- here
  if (atomicInc(&ticket, gridDim.x) == gridDim.x - 1) *result = partial[0];  // <-- here
}

int main() {
  int* data;
  cudaMalloc(&data, 9 * sizeof(int));
  total<<<8, 1>>>(data, data + 8);
  cudaFree(data);
}
