// Kernels that only move data.
#include "../stopwatch.h"

__global__ void add(const float* a, const float* b, float* c, int n) {
  int i = threadNumber();
  if (i < n) c[i] = a[i] + b[i];
}

__global__ void addInLoop(const float* a, const float* b, float* c, int n) {
  for (int i = threadNumber(); i < n; i += threadCount()) c[i] = a[i] + b[i];
}

__global__ void addRestricted(const float* __restrict__ a, const float* __restrict__ b, float* __restrict__ c, int n) {
  for (int i = threadNumber(); i < n; i += threadCount()) c[i] = a[i] + b[i];
}

__global__ void addWide(const float4* a, const float4* b, float4* c) {
  int i = threadNumber();
  float4 x = a[i], y = b[i];
  c[i] = {x.x + y.x, x.y + y.y, x.z + y.z, x.w + y.w};
}

__global__ void addRuns(const float* a, const float* b, float* c, int length) {
  for (int i = threadNumber() * length; i < (threadNumber() + 1) * length; ++i) c[i] = a[i] + b[i];
}

__global__ void readStrided(const float* in, float* out, int stride) {
  out[threadNumber()] = in[threadNumber() * stride];
}
__global__ void writeStrided(const float* in, float* out, int stride) {
  out[threadNumber() * stride] = in[threadNumber()];
}
__global__ void gather(const float* in, float* out, unsigned mask) {
  out[threadNumber()] = in[mix(threadNumber()) & mask];
}
__global__ void scatter(float* out, unsigned mask) { out[threadNumber() * 2654435761U & mask] = 1; }

template <class T>
__global__ void fill(T* out, T value) {
  out[threadNumber()] = value;
}

__global__ void average(const float* in, float* out, int side) {
  int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y, i = y * side + x;
  if (x > 0 && y > 0 && x < side - 1 && y < side - 1)
    out[i] = (in[i - 1] + in[i + 1] + in[i - side] + in[i + side]) / 4;
}

__global__ void averageInTiles(const float* in, float* out, int side) {
  __shared__ float tile[18][18];
  int x = blockIdx.x * 16 + threadIdx.x, y = blockIdx.y * 16 + threadIdx.y, i = y * side + x;
  int column = threadIdx.x + 1, row = threadIdx.y + 1;
  tile[row][column] = in[i];
  if (threadIdx.x == 0 && x > 0) tile[row][0] = in[i - 1];
  if (threadIdx.x == 15 && x < side - 1) tile[row][17] = in[i + 1];
  if (threadIdx.y == 0 && y > 0) tile[0][column] = in[i - side];
  if (threadIdx.y == 15 && y < side - 1) tile[17][column] = in[i + side];
  __syncthreads();
  if (x > 0 && y > 0 && x < side - 1 && y < side - 1)
    out[i] = (tile[row][column - 1] + tile[row][column + 1] + tile[row - 1][column] + tile[row + 1][column]) / 4;
}

int main() {
  constexpr int n = 1 << 23, some = 1 << 20;
  DeviceArray<float> a(4 * n), b(n), c(4 * n);
  timeIt("add", "blocks-of-32", [&] { add<<<n / 32, 32>>>(a, b, c, n); });
  timeIt("add", "blocks-of-128", [&] { add<<<n / 128, 128>>>(a, b, c, n); });
  timeIt("add", "blocks-of-256", [&] { add<<<n / 256, 256>>>(a, b, c, n); });
  timeIt("add", "blocks-of-1024", [&] { add<<<n / 1024, 1024>>>(a, b, c, n); });
  timeIt("add", "float4", [&] { addWide<<<n / 1024, 256>>>(a.as<float4>(), b.as<float4>(), c.as<float4>()); });
  timeIt("add", "loop-32-blocks", [&] { addInLoop<<<32, 256>>>(a, b, c, n); });
  timeIt("add", "loop-264-blocks", [&] { addInLoop<<<264, 256>>>(a, b, c, n); });
  timeIt("add", "loop-1056-blocks", [&] { addInLoop<<<1056, 256>>>(a, b, c, n); });
  timeIt("add", "restrict-32-blocks", [&] { addRestricted<<<32, 256>>>(a, b, c, n); });
  timeIt("add", "runs-of-4", [&] { addRuns<<<n / 4 / 256, 256>>>(a, b, c, 4); });
  timeIt("add", "runs-of-64", [&] { addRuns<<<n / 64 / 256, 256>>>(a, b, c, 64); });

  timeIt("small-add", "one-thread", [&] { addInLoop<<<1, 1>>>(a, b, c, 1 << 14); });
  timeIt("small-add", "one-block", [&] { addInLoop<<<1, 256>>>(a, b, c, 1 << 14); });
  timeIt("small-add", "many-blocks", [&] { add<<<64, 256>>>(a, b, c, 1 << 14); });
  timeIt("add-by-size", "12-MB", [&] { add<<<some / 256, 256>>>(a, b, c, some); });
  timeIt("add-by-size", "24-MB", [&] { add<<<2 * some / 256, 256>>>(a, b, c, 2 * some); });
  timeIt("add-by-size", "48-MB", [&] { add<<<4 * some / 256, 256>>>(a, b, c, 4 * some); });

  timeIt("read-stride", "2", [&] { readStrided<<<some / 256, 256>>>(a, c, 2); });
  timeIt("read-stride", "8", [&] { readStrided<<<some / 256, 256>>>(a, c, 8); });
  timeIt("read-stride", "16", [&] { readStrided<<<some / 256, 256>>>(a, c, 16); });
  timeIt("read-stride", "32", [&] { readStrided<<<some / 256, 256>>>(a, c, 32); });
  timeIt("write-stride", "2", [&] { writeStrided<<<some / 256, 256>>>(a, c, 2); });
  timeIt("write-stride", "4", [&] { writeStrided<<<some / 256, 256>>>(a, c, 4); });
  timeIt("write-stride", "16", [&] { writeStrided<<<some / 256, 256>>>(a, c, 16); });
  timeIt("write-stride", "32", [&] { writeStrided<<<some / 256, 256>>>(a, c, 32); });
  timeIt("gather", "16-KB", [&] { gather<<<4 * some / 256, 256>>>(a, c, 4095); });
  timeIt("gather", "4-MB", [&] { gather<<<4 * some / 256, 256>>>(a, c, some - 1); });
  timeIt("gather", "128-MB", [&] { gather<<<4 * some / 256, 256>>>(a, c, 4 * n - 1); });
  timeIt("scatter", "16-MB", [&] { scatter<<<4 * some / 256, 256>>>(c, 4 * some - 1); });
  timeIt("scatter", "128-MB", [&] { scatter<<<4 * some / 256, 256>>>(c, 4 * n - 1); });
  timeIt("fill", "floats", [&] { fill<float><<<2 * n / 256, 256>>>(c, 1); });
  timeIt("fill", "float4", [&] { fill<<<2 * n / 1024, 256>>>(c.as<float4>(), float4{1, 1, 1, 1}); });

  constexpr int side = 2048;
  timeIt("stencil", "32x8", [&] { average<<<dim3(side / 32, side / 8), dim3(32, 8)>>>(a, c, side); });
  timeIt("stencil", "4x64", [&] { average<<<dim3(side / 4, side / 64), dim3(4, 64)>>>(a, c, side); });
  timeIt("stencil", "1x256", [&] { average<<<dim3(side, side / 256), dim3(1, 256)>>>(a, c, side); });
  timeIt("stencil", "tiles", [&] { averageInTiles<<<dim3(side / 16, side / 16), dim3(16, 16)>>>(a, c, side); });
}
