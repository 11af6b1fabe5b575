// expect: uninitialized
// The batch is committed, and then read at once.
#include <cuda_pipeline.h>

#include <cstdio>

__global__ void stage(const int* in) {
  __shared__ int tile[32];
  __pipeline_memcpy_async(&tile[threadIdx.x], &in[threadIdx.x], sizeof(int));
  __pipeline_commit();
  if (tile[threadIdx.x] != 0) printf("not zero\n");  // <-- here
}

int main() {
  int* in;
  cudaMalloc(&in, 32 * sizeof(int));
  cudaMemset(in, 0, 32 * sizeof(int));
  stage<<<1, 32>>>(in);
  cudaFree(in);
}
