// Images and volumes.
#include "../stopwatch.h"

__device__ unsigned char gray(unsigned red, unsigned green, unsigned blue) {
  return 0.3F * red + 0.59F * green + 0.11F * blue;
}

__global__ void grayFromTriples(const unsigned char* in, unsigned char* out) {
  int i = threadNumber();
  out[i] = gray(in[3 * i], in[3 * i + 1], in[3 * i + 2]);
}

__global__ void grayFromPlanes(const uchar4* in, uchar4* out) {
  uchar4 r = in[threadNumber()], g = in[threadNumber() + threadCount()], b = in[threadNumber() + 2 * threadCount()];
  out[threadNumber()] = {gray(r.x, g.x, b.x), gray(r.y, g.y, b.y), gray(r.z, g.z, b.z), gray(r.w, g.w, b.w)};
}

__global__ void grayByRows(const unsigned char* in, unsigned char* out, int width) {
  for (int i = threadNumber() * width; i < (threadNumber() + 1) * width; ++i)
    out[i] = gray(in[3 * i], in[3 * i + 1], in[3 * i + 2]);
}

__device__ int column() { return blockIdx.x * blockDim.x + threadIdx.x; }
__device__ int row() { return blockIdx.y * blockDim.y + threadIdx.y; }
__device__ int clamped(int index, int side) { return min(max(index, 0), side - 1); }

constexpr int radius = 3, span = 2 * radius + 1;
__constant__ float mask[span][span];

__global__ void blurWithTests(const float* in, const float* weights, float* out, int side, int reach) {
  float sum = 0;
  for (int y = row() - reach; y <= row() + reach; ++y) {
    for (int x = column() - reach; x <= column() + reach; ++x) {
      if (x >= 0 && y >= 0 && x < side && y < side)
        sum += in[y * side + x] * weights[(y - row() + reach) * (2 * reach + 1) + x - column() + reach];
    }
  }
  out[row() * side + column()] = sum;
}

__global__ void blurClamped(const float* in, float* out, int side) {
  float sum = 0;
  for (int y = 0; y < span; ++y) {
    for (int x = 0; x < span; ++x)
      sum += in[clamped(row() + y - radius, side) * side + clamped(column() + x - radius, side)] * mask[y][x];
  }
  out[row() * side + column()] = sum;
}

__global__ void blurInTiles(const float* in, float* out, int side) {
  constexpr int width = 32 + 2 * radius, height = 8 + 2 * radius;
  __shared__ float tile[height][width];
  for (int i = threadIdx.y * 32 + threadIdx.x; i < width * height; i += 256) {
    int y = clamped(blockIdx.y * 8 + i / width - radius, side), x = clamped(blockIdx.x * 32 + i % width - radius, side);
    tile[i / width][i % width] = in[y * side + x];
  }
  __syncthreads();
  float sum = 0;
  for (int y = 0; y < span; ++y) {
    for (int x = 0; x < span; ++x) sum += tile[threadIdx.y + y][threadIdx.x + x] * mask[y][x];
  }
  out[row() * side + column()] = sum;
}

__global__ void blurAlong(const float* in, float* out, int side, int stepX, int stepY) {
  float sum = 0;
  for (int k = -radius; k <= radius; ++k)
    sum += in[clamped(row() + k * stepY, side) * side + clamped(column() + k * stepX, side)] * mask[0][k + radius];
  out[row() * side + column()] = sum;
}

__global__ void rotate(const float* in, float* out, int side, float cosine, float sine) {
  int x = (column() - side / 2) * cosine - (row() - side / 2) * sine + side / 2;
  int y = (column() - side / 2) * sine + (row() - side / 2) * cosine + side / 2;
  out[row() * side + column()] = in[clamped(y, side) * side + clamped(x, side)];
}

__global__ void pool(const float* in, float* out, int side, int window) {
  float largest = 0;
  for (int y = 0; y < window; ++y) {
    for (int x = 0; x < window; ++x) largest = fmaxf(largest, in[(row() * window + y) * side + column() * window + x]);
  }
  out[row() * (side / window) + column()] = largest;
}

__global__ void life(const unsigned char* in, unsigned char* out, int side) {
  int neighbours = 0;
  for (int y = -1; y <= 1; ++y) {
    for (int x = -1; x <= 1; ++x) neighbours += in[(row() + y + side) % side * side + (column() + x + side) % side];
  }
  out[row() * side + column()] = neighbours == 3 || (neighbours == 4 && in[row() * side + column()] != 0);
}

__device__ float laplacian(const float* at, int side, float below, float here, float above) {
  return at[-1] + at[1] + at[-side] + at[side] + below + above - 6 * here;
}

template <bool alongX>
__global__ void laplace(const float* in, float* out, int side) {
  int x = alongX ? column() : blockIdx.z, z = alongX ? blockIdx.z : column(), plane = side * side;
  int i = (z + 1) * plane + row() * side + x;
  out[i] = laplacian(in + i, side, in[i - plane], in[i], in[i + plane]);
}

__global__ void laplaceMarching(const float* in, float* out, int side) {
  int plane = side * side, i = plane + row() * side + column();
  float below = in[i - plane], here = in[i];
  for (int z = 0; z < side; ++z, i += plane) {
    float above = in[i + plane];
    out[i] = laplacian(in + i, side, below, here, above);
    below = here;
    here = above;
  }
}

int main() {
  constexpr int pixels = 1 << 23;
  DeviceArray<unsigned char> bytes(3 * pixels, mix), grays(pixels);
  timeIt("gray", "triples", [&] { grayFromTriples<<<pixels / 256, 256>>>(bytes, grays); });
  timeIt("gray", "planes", [&] { grayFromPlanes<<<pixels / 1024, 256>>>(bytes.as<uchar4>(), grays.as<uchar4>()); });
  timeIt("gray", "thread-per-row", [&] { grayByRows<<<4096 / 64, 64>>>(bytes, grays, 2048); });

  DeviceArray<float> in(1 << 24), out(1 << 24), between(1 << 20);
  dim3 block(32, 8);
  auto over = [](int side) { return dim3(side / 32, side / 8); };
  timeIt("blur", "with-tests", [&] { blurWithTests<<<over(1024), block>>>(in, between, out, 1024, radius); });
  timeIt("blur", "clamped", [&] { blurClamped<<<over(1024), block>>>(in, out, 1024); });
  timeIt("blur", "tiles", [&] { blurInTiles<<<over(1024), block>>>(in, out, 1024); });
  timeIt("blur", "separable", [&] {
    blurAlong<<<over(1024), block>>>(in, between, 1024, 1, 0);
    blurAlong<<<over(1024), block>>>(between, out, 1024, 0, 1);
  });
  timeIt("rotate", "0-degrees", [&] { rotate<<<over(3072), block>>>(in, out, 3072, 1, 0); });
  timeIt("rotate", "30-degrees", [&] { rotate<<<over(3072), block>>>(in, out, 3072, 0.866F, 0.5F); });
  timeIt("rotate", "90-degrees", [&] { rotate<<<over(3072), block>>>(in, out, 3072, 0, 1); });
  timeIt("rotate", "90-degrees-by-rows", [&] { rotate<<<dim3(12, 3072), 256>>>(in, out, 3072, 0, 1); });
  timeIt("pool", "2x2", [&] { pool<<<over(2048), block>>>(in, out, 4096, 2); });
  timeIt("pool", "8x8", [&] { pool<<<over(512), block>>>(in, out, 4096, 8); });
  timeIt("pool", "32x32", [&] { pool<<<over(128), block>>>(in, out, 4096, 32); });
  timeIt("life", "32x8", [&] { life<<<over(2048), block>>>(bytes, grays, 2048); });
  timeIt("life", "4x4", [&] { life<<<dim3(512, 512), dim3(4, 4)>>>(bytes, grays, 2048); });

  constexpr int side = 192;
  timeIt("laplace", "along-x", [&] { laplace<true><<<dim3(side / 32, side / 8, side), block>>>(in, out, side); });
  timeIt("laplace", "along-z", [&] { laplace<false><<<dim3(side / 32, side / 8, side), block>>>(in, out, side); });
  timeIt("laplace", "marching", [&] { laplaceMarching<<<over(side), block>>>(in, out, side); });
}
