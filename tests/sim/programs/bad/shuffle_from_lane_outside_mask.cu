// expect: warp-mask
// The mask rightly holds only the 20 lanes with data, but the shuffle then adds values from lanes outside it.
#include <stdio.h>

__global__ void warpSum(const int* in, int* out, int n) {
  int lane = threadIdx.x;
  unsigned mask = __ballot_sync(0xffffffff, lane < n);
  if (lane < n) {
    int v = in[lane];
    for (int d = 16; d > 0; d /= 2) v += __shfl_down_sync(mask, v, d);  // <-- here
    if (lane == 0) *out = v;
  }
}

int main() {
  const int n = 20;
  int h[n], sum = 0;
  for (int i = 0; i < n; i++) h[i] = 1;
  int *d_in, *d_out;
  cudaMalloc(&d_in, sizeof(h));
  cudaMalloc(&d_out, sizeof(int));
  cudaMemcpy(d_in, h, sizeof(h), cudaMemcpyHostToDevice);
  warpSum<<<1, 32>>>(d_in, d_out, n);
  cudaMemcpy(&sum, d_out, sizeof(int), cudaMemcpyDeviceToHost);
  printf("sum = %d (want 20)\n", sum);
  cudaFree(d_in);
  cudaFree(d_out);
  return 0;
}
