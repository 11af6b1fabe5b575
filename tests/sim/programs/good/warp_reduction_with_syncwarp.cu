// expect: clean
// The last warp of a reduction, written as it must be since Volta, and halves of a warp that synchronise apart.
#include <cstdio>

__global__ void reduce(int* out) {
  __shared__ int part[64];
  int t = threadIdx.x;
  part[t] = t;
  __syncthreads();
  if (t >= 32) return;
  int sum = part[t];
  for (int step = 32; step > 0; step /= 2) {
    sum += part[t + step];
    __syncwarp(0xffffffff);
    part[t] = sum;
    __syncwarp(0xffffffff);
  }
  if (t == 0) out[0] = sum;
  unsigned half = t < 16 ? 0x0000ffff : 0xffff0000;
  part[t] = t;
  __syncwarp(half);
  if (t == 20) out[1] = part[t ^ 15];
}

int main() {
  int* out;
  cudaMallocManaged(&out, 2 * sizeof(int));
  reduce<<<1, 64>>>(out);
  cudaDeviceSynchronize();
  std::puts(out[0] == 2016 && out[1] == 27 ? "ok" : "wrong");
  cudaFree(out);
}
