// expect: clean
// devices: 3
// Each device has its own variables. Data moves by peer copies, and by peer access after an event.
#include <cstdio>

__constant__ int offset;
__managed__ int total = 5;

__global__ void fill(int* data) { data[threadIdx.x] = offset; }
__global__ void add(int* sums, const int* others) {
  sums[threadIdx.x] += others[threadIdx.x];
  atomicAdd(&total, sums[threadIdx.x]);
}

int main() {
  constexpr int devices = 3, bytes = 32 * sizeof(int);
  int count = 0, canAccess = 0, *data[devices];
  cudaGetDeviceCount(&count);
  if (count >= devices) cudaDeviceCanAccessPeer(&canAccess, 1, 2);
  if (canAccess == 0) return puts("this needs three GPUs with peer access");
  cudaEvent_t filled;
  for (int device = 0; device < devices; ++device) {
    const int value = 1 << device;
    cudaSetDevice(device);
    cudaMalloc(&data[device], bytes);
    cudaMemcpyToSymbol(offset, &value, sizeof value);
  }
  for (int device = 0; device < devices; ++device) {
    cudaSetDevice(device);
    fill<<<1, 32>>>(data[device]);
  }
  cudaMemcpyPeer(data[2], 2, data[0], 0, bytes / 2);
  cudaEventCreate(&filled);
  cudaEventRecord(filled);

  cudaSetDevice(1);
  cudaDeviceEnablePeerAccess(2, 0);
  const bool refusesSecondTime = cudaDeviceEnablePeerAccess(2, 0) == cudaErrorPeerAccessAlreadyEnabled;
  cudaStreamWaitEvent(nullptr, filled);
  add<<<1, 32>>>(data[1], data[2]);
  cudaDeviceSynchronize();
  cudaPointerAttributes attributes;
  cudaPointerGetAttributes(&attributes, data[2]);
  for (int* buffer : data) cudaFree(buffer);
  puts(refusesSecondTime && attributes.device == 2 && total == 5 + 16 * 3 + 16 * 6 ? "ok" : "wrong");
}
