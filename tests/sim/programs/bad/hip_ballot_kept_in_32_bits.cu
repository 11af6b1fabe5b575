// expect: warp-mask
// flags: --warp-size 64
// The 64-bit result of __ballot is kept in an unsigned, so the votes of lanes 32 to 63 are lost.
#include <hip/hip_runtime.h>

#include <cstdio>

__global__ void countOdd(int* total) {
  unsigned votes = __ballot(threadIdx.x % 2);  // <-- here
  if (threadIdx.x % warpSize == 0) atomicAdd(total, __popc(votes));
}

int main() {
  int *d, h;
  hipMalloc(&d, sizeof h);
  hipMemset(d, 0, sizeof h);
  countOdd<<<1, 128>>>(d);
  hipMemcpy(&h, d, sizeof h, hipMemcpyDeviceToHost);
  printf("odd threads = %d (want 64)\n", h);
  hipFree(d);
}
