// expect: clean
// The unset half is copied by a kernel, by the host and back to the device, and nothing uses it.
#include <cstdio>
#include <vector>

constexpr int count = 64;

__global__ void fillFront(float* out) { out[threadIdx.x] = threadIdx.x; }
__global__ void scaleAll(const float* in, float* out) { out[threadIdx.x] = 2 * in[threadIdx.x]; }

int main() {
  float *device, *managed, first[count];
  cudaMalloc(&device, sizeof first);
  cudaMallocManaged(&managed, sizeof first);
  fillFront<<<1, count / 2>>>(device);
  cudaMemcpy(first, device, sizeof first, cudaMemcpyDeviceToHost);
  std::vector<float> second(count);
  for (int i = 0; i < count; i++) second[i] = first[i];
  const std::vector<float> third = second;
  cudaMemcpy(device, third.data(), sizeof first, cudaMemcpyHostToDevice);
  scaleAll<<<1, count>>>(device, managed);
  cudaDeviceSynchronize();
  puts(managed[31] == 62 && third[5] == 5 ? "ok" : "wrong");
  cudaFree(device);
  cudaFree(managed);
}
