// expect: clean
// The padding of pitched rows is never written, and may be copied back with them.
#include <cstdio>
#include <vector>

__global__ void number(cudaPitchedPtr volume) {
  char* row = static_cast<char*>(volume.ptr) + (blockIdx.x * volume.ysize + threadIdx.y) * volume.pitch;
  reinterpret_cast<int*>(row)[threadIdx.x] = 100 * blockIdx.x + 10 * threadIdx.y + threadIdx.x;
}

int main() {
  const cudaExtent extent = make_cudaExtent(5 * sizeof(int), 4, 3);
  cudaPitchedPtr volume;
  cudaMalloc3D(&volume, extent);
  number<<<3, dim3(5, 4)>>>(volume);
  int packed[3][4][5];
  cudaMemcpy3DParms copy = {};
  copy.srcPtr = volume;
  copy.dstPtr = make_cudaPitchedPtr(packed, sizeof packed[0][0], 5, 4);
  copy.extent = extent;
  copy.kind = cudaMemcpyDeviceToHost;
  cudaMemcpy3D(&copy);
  std::vector<int> padded(12 * volume.pitch / sizeof(int));
  cudaMemcpy(padded.data(), volume.ptr, 12 * volume.pitch, cudaMemcpyDeviceToHost);
  cudaFree(volume.ptr);
  std::puts(packed[2][3][4] == 234 && padded[volume.pitch / sizeof(int) + 2] == 12 ? "ok" : "wrong");
}
