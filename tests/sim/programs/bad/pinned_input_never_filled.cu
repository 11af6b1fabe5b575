// expect: uninitialized
// The pinned array is uploaded before anything has been put in it.
#include <cstdio>

__global__ void countPositive(const float* in, int* count) {
  if (in[threadIdx.x] > 0) atomicAdd(count, 1);  // <-- here
}

int main() {
  float *pinned, *in;
  int* count;
  cudaMallocHost(&pinned, 32 * sizeof(float));
  cudaMalloc(&in, 32 * sizeof(float));
  cudaMalloc(&count, sizeof(int));
  cudaMemset(count, 0, sizeof(int));
  cudaMemcpy(in, pinned, 32 * sizeof(float), cudaMemcpyHostToDevice);
  countPositive<<<1, 32>>>(in, count);
  cudaDeviceSynchronize();
}
