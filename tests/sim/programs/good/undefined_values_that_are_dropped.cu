// expect: clean
// Values that nothing set are copied, shuffled and even added, but never decide anything. Bit fields are set singly.
#include <cstdio>

struct Flags {
  unsigned low : 3, high : 9;
  char letter;
};

__global__ void sum(int* out, Flags* flags, int n) {
  __shared__ int staged[64];
  int lane = threadIdx.x, value;
  if (lane < n) value = lane;
  staged[lane] = value;
  __syncthreads();
  int total = staged[lane];
  for (int step = 16; step > 0; step /= 2) {
    int other = __shfl_down_sync(0xffffffff, total, step);
    if (lane + step < n) total += other;
  }
  int unused = staged[63 - lane] * 3;
  if (lane == 0) *out = n > 64 ? unused : total;
  Flags own;
  own.low = lane % 8;
  own.letter = 'a';
  flags[lane] = own;
  if (flags[lane].low != lane % 8) *out = -1;
}

int main() {
  int *out, result;
  Flags *flags, copied[24];
  cudaMalloc(&out, sizeof result);
  cudaMalloc(&flags, sizeof copied);
  sum<<<1, 24>>>(out, flags, 20);
  cudaMemcpy(&result, out, sizeof result, cudaMemcpyDeviceToHost);
  cudaMemcpy(copied, flags, sizeof copied, cudaMemcpyDeviceToHost);
  std::puts(result == 190 && copied[5].low == 5 ? "ok" : "wrong");
  cudaFree(out);
  cudaFree(flags);
}
