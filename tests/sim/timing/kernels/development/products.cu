// Matrix products, from the naive one to tensor cores.
#include <cuda_fp16.h>
#include <mma.h>

#include "../stopwatch.h"

using namespace nvcuda;

template <bool coalesced>
__global__ void naive(const float* a, const float* b, float* c, int side, int depth) {
  int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  int row = coalesced ? y : x, column = coalesced ? x : y;
  float sum = 0;
  for (int k = 0; k < depth; ++k) sum += a[row * depth + k] * b[k * side + column];
  c[row * side + column] = sum;
}

__global__ void sumInMemory(const float* a, const float* b, float* c, int side, int depth) {
  int column = blockIdx.x * blockDim.x + threadIdx.x, row = blockIdx.y * blockDim.y + threadIdx.y;
  for (int k = 0; k < depth; ++k) c[row * side + column] += a[row * depth + k] * b[k * side + column];
}

template <int tile, int padding>
__global__ void tiled(const float* a, const float* b, float* c, int side, int depth) {
  __shared__ float left[tile][tile + padding], right[tile][tile + padding];
  int x = threadIdx.x, y = threadIdx.y, row = blockIdx.y * tile + y, column = blockIdx.x * tile + x;
  float sum = 0;
  for (int start = 0; start < depth; start += tile) {
    left[y][x] = a[row * depth + start + x];
    right[y][x] = b[(start + y) * side + column];
    __syncthreads();
    for (int k = 0; k < tile; ++k) sum += left[y][k] * right[k][x];
    __syncthreads();
  }
  c[row * side + column] = sum;
}

// Each of 16 x 16 threads makes `part` x `part` results.
template <int part>
__global__ void inRegisters(const float* a, const float* b, float* c, int side, int depth) {
  constexpr int tile = 16 * part, slice = 8;
  __shared__ float left[slice][tile], right[slice][tile];
  int x = threadIdx.x % 16 * part, y = threadIdx.x / 16 * part;
  float sums[part][part] = {};
  for (int start = 0; start < depth; start += slice) {
    for (int i = threadIdx.x; i < tile * slice; i += 256) {
      left[i % slice][i / slice] = a[(blockIdx.y * tile + i / slice) * depth + start + i % slice];
      right[i / tile][i % tile] = b[(start + i / tile) * side + blockIdx.x * tile + i % tile];
    }
    __syncthreads();
    for (int k = 0; k < slice; ++k) {
      for (int i = 0; i < part; ++i) {
        for (int j = 0; j < part; ++j) sums[i][j] += left[k][y + i] * right[k][x + j];
      }
    }
    __syncthreads();
  }
  for (int i = 0; i < part; ++i) {
    for (int j = 0; j < part; ++j) c[(blockIdx.y * tile + y + i) * side + blockIdx.x * tile + x + j] = sums[i][j];
  }
}

using Left = wmma::fragment<wmma::matrix_a, 16, 16, 16, half, wmma::row_major>;
using Right = wmma::fragment<wmma::matrix_b, 16, 16, 16, half, wmma::row_major>;
using Sums = wmma::fragment<wmma::accumulator, 16, 16, 16, float>;

__global__ void tensorFromGlobal(const half* a, const half* b, float* c, int side, int depth) {
  int row = (blockIdx.y * blockDim.y + threadIdx.y) * 16, column = blockIdx.x * 16;
  Left left;
  Right right;
  Sums sums;
  wmma::fill_fragment(sums, 0);
  for (int k = 0; k < depth; k += 16) {
    wmma::load_matrix_sync(left, a + row * depth + k, depth);
    wmma::load_matrix_sync(right, b + k * side + column, side);
    wmma::mma_sync(sums, left, right, sums);
  }
  wmma::store_matrix_sync(c + row * side + column, sums, side, wmma::mem_row_major);
}

// Four warps make a tile of 64 x 64.
template <int padding>
__global__ void tensorFromShared(const half* a, const half* b, float* c, int side, int depth) {
  constexpr int stride = 64 + padding;
  __shared__ __align__(32) half leftTile[64][stride], rightTile[64][stride];
  int warp = threadIdx.x / 32;
  Sums sums[4];
  for (Sums& part : sums) wmma::fill_fragment(part, 0);
  for (int start = 0; start < depth; start += 64) {
    for (int round = 0; round < 4; ++round) {
      int row = round * 16 + threadIdx.x / 8, column = threadIdx.x % 8 * 8;
      *reinterpret_cast<int4*>(&leftTile[row][column]) =
          *reinterpret_cast<const int4*>(a + (blockIdx.y * 64 + row) * depth + start + column);
      *reinterpret_cast<int4*>(&rightTile[row][column]) =
          *reinterpret_cast<const int4*>(b + (start + row) * side + blockIdx.x * 64 + column);
    }
    __syncthreads();
    for (int k = 0; k < 64; k += 16) {
      Left left;
      wmma::load_matrix_sync(left, &leftTile[warp * 16][k], stride);
      for (int part = 0; part < 4; ++part) {
        Right right;
        wmma::load_matrix_sync(right, &rightTile[k][part * 16], stride);
        wmma::mma_sync(sums[part], left, right, sums[part]);
      }
    }
    __syncthreads();
  }
  float* corner = c + (blockIdx.y * 64 + warp * 16) * side + blockIdx.x * 64;
  for (int part = 0; part < 4; ++part)
    wmma::store_matrix_sync(corner + part * 16, sums[part], side, wmma::mem_row_major);
}

int main() {
  DeviceArray<float> a(1 << 20, randomFraction), b(1 << 20, randomFraction), c(1 << 22);
  auto run = [&](const char* job, const char* way, auto kernel, int tile, dim3 block, int side, int depth) {
    timeIt(job, way, [&] { kernel<<<dim3(side / tile, side / tile), block>>>(a, b, c, side, depth); });
  };
  run("product", "uncoalesced", naive<false>, 32, {32, 32}, 768, 192);
  run("product", "naive", naive<true>, 16, {16, 16}, 768, 192);
  run("product", "sum-in-memory", sumInMemory, 16, {16, 16}, 768, 192);
  run("product", "tiles-of-8", tiled<8, 0>, 8, {8, 8}, 768, 192);
  run("product", "tiles-of-16", tiled<16, 0>, 16, {16, 16}, 768, 192);
  run("product", "tiles-of-32", tiled<32, 0>, 32, {32, 32}, 768, 192);
  run("product", "padded-tiles-of-32", tiled<32, 1>, 32, {32, 32}, 768, 192);
  run("large-product", "2x2-in-registers", inRegisters<2>, 32, 256, 2048, 128);
  run("large-product", "4x4-in-registers", inRegisters<4>, 64, 256, 2048, 128);
  run("large-product", "8x8-in-registers", inRegisters<8>, 128, 256, 2048, 128);

  constexpr int side = 1024, depth = 512;
  DeviceArray<half> halves(2 * side * depth, [](size_t i) { return __float2half(randomFraction(i)); });
  const half *left = halves, *right = left + side * depth;
  dim3 tiles(side / 64, side / 64);
  timeIt("tensor", "from-global",
         [&] { tensorFromGlobal<<<dim3(side / 16, side / 64), dim3(32, 4)>>>(left, right, c, side, depth); });
  timeIt("tensor", "from-shared", [&] { tensorFromShared<0><<<tiles, 128>>>(left, right, c, side, depth); });
  timeIt("tensor", "padded", [&] { tensorFromShared<8><<<tiles, 128>>>(left, right, c, side, depth); });
}
