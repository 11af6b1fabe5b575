// expect: clean
// Every thread fences, one takes the ticket, and the last block reads with plain loads and resets the counter.
#include <cstdio>

__device__ unsigned retired;

__global__ void total(int* partial, int* result) {
  __shared__ bool isLast;
  if (threadIdx.x == 0) partial[blockIdx.x] = blockIdx.x;
  __threadfence();
  if (threadIdx.x == 0) isLast = atomicInc(&retired, gridDim.x) == gridDim.x - 1;
  __syncthreads();
  if (!isLast) return;
  int sum = 0;
  for (int b = threadIdx.x; b < gridDim.x; b += blockDim.x) sum += partial[b];
  atomicAdd(result, sum);
  __syncthreads();
  if (threadIdx.x == 0) partial[0] = retired = 0;
}

int main() {
  const int blocks = 3000;
  int *partial, *result;
  cudaMalloc(&partial, blocks * sizeof(int));
  cudaMallocManaged(&result, sizeof(int));
  *result = 0;
  for (int round = 0; round < 2; round++) total<<<blocks, 64>>>(partial, result);
  cudaDeviceSynchronize();
  std::puts(*result == blocks * (blocks - 1) ? "ok" : "wrong");
  cudaFree(partial);
  cudaFree(result);
}
