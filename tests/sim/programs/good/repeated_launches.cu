// expect: clean
// A launch that only repeats is skipped. These look like repeats, and must all run.
#include <cstdio>

__device__ int step = 1;

__global__ void add(int* out, const int* in) { out[threadIdx.x] = in[threadIdx.x] + step; }
__global__ void count(int* total) { atomicAdd(total, 1); }

int first(const int* data) {
  int value = 0;
  cudaMemcpy(&value, data, sizeof value, cudaMemcpyDeviceToHost);
  return value;
}

int main() {
  constexpr int bytes = 64 * sizeof(int);
  int *in, *out, *pinned;
  cudaMalloc(&in, bytes);
  cudaMalloc(&out, bytes);
  cudaMallocHost(&pinned, bytes);
  bool isRight = true;
  for (int round = 0; round < 6; ++round) {
    const int amount = round / 2;
    cudaMemset(in, 0, bytes);
    cudaMemset(out, round, bytes);
    cudaMemcpyToSymbol(step, &amount, sizeof amount);
    add<<<1, 64>>>(out, in);
    isRight &= first(out) == amount;
    for (int again = 0; again < 3; ++again) add<<<1, 64>>>(in, in);
    for (int again = 0; again < 3; ++again) count<<<8, 64>>>(in);
    isRight &= first(in) == 3 * amount + 3 * 512;
    for (int at = 0; at < 64; ++at) pinned[at] = round % 3;
    add<<<1, 64>>>(out, pinned);
    isRight &= first(out) == round % 3 + amount;
  }
  cudaFree(in);
  cudaFree(out);
  cudaFreeHost(pinned);
  puts(isRight ? "ok" : "wrong");
}
