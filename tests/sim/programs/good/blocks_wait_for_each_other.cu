// expect: clean
// A chain in which each block waits for the one before it, and a barrier for the grid made of one counter.
#include <cstdio>

__global__ void chain(volatile int* ready, int* sums) {
  if (threadIdx.x == 0) {
    while (blockIdx.x > 0 && ready[blockIdx.x - 1] == 0) continue;
    sums[blockIdx.x] = 1 + (blockIdx.x > 0 ? sums[blockIdx.x - 1] : 0);
    __threadfence();
    ready[blockIdx.x] = 1;
  }
}

__global__ void rotate(int* values, int* rotated, int* arrived) {
  if (threadIdx.x == 5) values[blockIdx.x] *= 2;
  __syncthreads();
  if (threadIdx.x == 0) {
    __threadfence();
    atomicAdd(arrived, 1);
    while (atomicAdd(arrived, 0) < gridDim.x) continue;
  }
  __syncthreads();
  if (threadIdx.x == 9) rotated[blockIdx.x] = values[(blockIdx.x + 1) % gridDim.x];
}

int main() {
  const int blocks = 100;
  int* data;
  cudaMallocManaged(&data, (3 * blocks + 1) * sizeof(int));
  cudaMemset(data, 0, (3 * blocks + 1) * sizeof(int));
  int *sums = data + blocks, *rotated = data + 2 * blocks;
  chain<<<blocks, 32>>>(data, sums);
  rotate<<<blocks, 64>>>(sums, rotated, data + 3 * blocks);
  cudaDeviceSynchronize();
  bool ok = true;
  for (int b = 0; b < blocks; b++) ok = ok && rotated[b] == 2 * ((b + 1) % blocks + 1);
  std::puts(ok ? "ok" : "wrong");
  cudaFree(data);
}
