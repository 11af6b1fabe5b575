// expect: clean
// 30 GB, far more than the computer has, of which a few words are used.
#include <cstdio>

__global__ void mark(size_t* data, size_t stride) { data[threadIdx.x * stride] = threadIdx.x; }

int main() {
  const size_t count = (30ULL << 30) / sizeof(size_t), stride = count / 32;
  size_t *data, last = 0;
  cudaMalloc(&data, count * sizeof(size_t));
  mark<<<1, 32>>>(data, stride);
  cudaMemcpy(&last, data + 31 * stride, sizeof last, cudaMemcpyDeviceToHost);
  cudaFree(data);
  std::puts(last == 31 ? "ok" : "wrong");
}
