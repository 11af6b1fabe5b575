// expect: clean
// One warp hands values to another through numbered barriers for part of the block, while a third does not wait.
#include <cstdio>

__global__ void relay(int* out) {
  __shared__ int slot[32];
  int warp = threadIdx.x / 32, lane = threadIdx.x % 32, sum = 0;
  for (int round = 0; round < 3 && warp < 2; round++) {
    if (warp == 1) {
      slot[lane] = lane + round;
      asm volatile("bar.arrive 1, 64;" ::: "memory");
      asm volatile("bar.sync 2, 64;" ::: "memory");
    } else {
      asm volatile("bar.sync 1, 64;" ::: "memory");
      sum += slot[31 - lane];
      asm volatile("bar.arrive 2, 64;" ::: "memory");
    }
  }
  if (threadIdx.x == 0) *out = sum;
}

int main() {
  int* out;
  cudaMallocManaged(&out, sizeof(int));
  relay<<<1, 96>>>(out);
  cudaDeviceSynchronize();
  std::puts(*out == 96 ? "ok" : "wrong");
  cudaFree(out);
}
