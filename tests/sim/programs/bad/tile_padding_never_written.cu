// expect: uninitialized
// The tile's last row was never written. Zero times whatever is there may be NaN.
#include <gpu/gpu.h>
#include <gpu/matrix_tile.h>

__global__ void timesZero(float* out) {
  __shared__ __align__(16) gpuHalf staged[16][16];
  for (int i = threadIdx.x; i < 15 * 16; i += blockDim.x) staged[i / 16][i % 16] = gpuFloatToHalf(i);
  __syncthreads();
  gpuTileA<gpuHalf> a;
  gpuTileB<gpuHalf> b{};
  gpuTileSum<float> sum;
  gpuLoadSharedTile(a, [&](int row, int column) { return &staged[row][column]; });  // <-- here
  gpuMultiplyTiles(sum, a, b);
  gpuStoreTile(sum, out, 16);
}

int main() {
  float host[256];
  gpu::Buffer<float> out(256);
  timesZero<<<1, 32>>>(out.data());
  out.copyTo(host);
  printf("%g\n", host[255]);
}
