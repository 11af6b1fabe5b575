// The debugger's tests stop at the lines of this file, by their numbers.
#include <cstdio>

struct Pair {
  int id;
  float weight;
};

__device__ __forceinline__ float twice(float value) {
  float doubled = 2 * value;
  return doubled;
}

__global__ void sum(const float* in, float* out, int n) {
  __shared__ float tile[64];
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  Pair pairs[2] = {{i, 0.5f}, {7, 1.5f}};
  tile[threadIdx.x] = twice(in[i]);
  __syncthreads();
  if (threadIdx.x % 32 < 8) {
    pairs[1].id = -1;
  }
  for (int stride = 32; stride > 0; stride /= 2) {
    if (threadIdx.x < stride) tile[threadIdx.x] += tile[threadIdx.x + stride];
    __syncthreads();
  }
  if (threadIdx.x == 0) out[blockIdx.x] = tile[0];
}

int main() {
  float *in, *out;
  cudaMallocManaged(&in, 128 * sizeof(float));
  cudaMallocManaged(&out, 2 * sizeof(float));
  for (int i = 0; i < 128; i++) in[i] = i;
  sum<<<2, 64>>>(in, out, 128);
  cudaDeviceSynchronize();
  printf("%g %g\n", out[0], out[1]);
  cudaFree(in);
  cudaFree(out);
}
