// expect: clean
// A two-dimensional array is cleared as a flat one, and two extern arrays share memory without overlap.
#include <cstdio>

__global__ void mix(float* out) {
  __shared__ float tile[4][8];
  extern __shared__ float values[];
  extern __shared__ int counts[];
  const int t = threadIdx.x;
  tile[0][t] = 1;
  values[t] = 2;
  counts[32 + t] = 3;
  __syncthreads();
  const float* row = tile[t / 16];
  out[t] = tile[t / 8][t % 8] + row[t % 16] + values[31 - t] + counts[63 - t];
}

int main() {
  float *out, last;
  cudaMalloc(&out, 32 * sizeof(float));
  mix<<<1, 32, 64 * sizeof(float)>>>(out);
  cudaMemcpy(&last, out + 31, sizeof last, cudaMemcpyDeviceToHost);
  cudaFree(out);
  puts(last == 7 ? "ok" : "wrong");
}
