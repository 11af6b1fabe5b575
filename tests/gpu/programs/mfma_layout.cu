// Runs the AMD backend's tile code in the simulator, with 64 lanes. In place of the MFMA instructions it has models of
// them, written from the register layouts in AMD's Matrix Instruction Calculator. For lane l, with r = l % 16 and
// g = l / 16, and with n elements in an operand: a[e] is A[r][n g + e], b[e] is B[n g + e][r], and d[e] is D[4 g +
// e][r].
#include <gpu/gpu.h>
#include <gpu/half.h>
#include <gpu/tile_layout.h>

template <typename Element, int n, typename Operand, typename Sums>
__device__ Sums mfma(Operand aBits, Operand bBits, Sums d) {
  struct Elements {
    Element at[n];
  } a, b;
  static_assert(sizeof a == sizeof aBits);
  memcpy(&a, &aBits, sizeof a);
  memcpy(&b, &bBits, sizeof b);
  int r = gpuLaneId() % 16, g = gpuLaneId() / 16;
  for (int e = 0; e < 4; ++e) {
    for (int k = 0; k < 4 * n; ++k) {
      d[e] += float(gpuShfl(a.at[k % n], k / n * 16 + 4 * g + e)) * float(gpuShfl(b.at[k % n], k / n * 16 + r));
    }
  }
  return d;
}

#define _Float16 unsigned short
#define __builtin_amdgcn_mfma_f32_16x16x16f16(a, b, c, ...) mfma<gpuHalf, 4>(a, b, c)
#define __builtin_amdgcn_mfma_i32_16x16x16i8(a, b, c, ...) mfma<signed char, 4, int>(a, b, c)
#define __builtin_amdgcn_mfma_i32_16x16x32_i8(a, b, c, ...) mfma<signed char, 8, long>(a, b, c)
#include "../../../backends/hip/include/gpu/backend/matrix_tile.h"

constexpr int side = gpuTileSize;

__host__ __device__ int elementOfA(int row, int column) { return (row * 7 + column * 3) % 23 - 11; }
__host__ __device__ int elementOfB(int row, int column) { return (row * 5 + column * column) % 19 - 9; }

template <typename Element, typename Sum>
__global__ void multiplyKernel(float* product) {
  __shared__ Element a[side][side], b[side][side];
  for (int i = threadIdx.x; i < side * side; i += blockDim.x) {
    a[i / side][i % side] = Element(elementOfA(i / side, i % side));
    b[i / side][i % side] = Element(elementOfB(i / side, i % side));
  }
  __syncthreads();
  gpu::detail::TileLines<Element> rows, columns;
  gpu::plain::gatherLines<Element>(rows, [&](int row, int k) { return &a[row][k]; });
  gpu::plain::gatherLines<Element>(columns, [&](int column, int k) { return &b[k][column]; });
  gpu::detail::TileSums<Sum> sums = {};
  for (int j = 0; j < gpuTileColumnsPerLane; ++j) sums[0][j] = gpuTileRow(0) * side + gpuTileColumn(j);
  gpu::backend::multiplyTiles(sums, rows, columns);
  for (int j = 0; j < gpuTileColumnsPerLane; ++j) product[gpuTileRow(0) * side + gpuTileColumn(j)] = sums[0][j];
}

template <typename Element, typename Sum>
bool isRight() {
  gpu::Buffer<float> onDevice(side * side);
  multiplyKernel<Element, Sum><<<1, 64>>>(onDevice.data());
  float product[side * side];
  onDevice.copyTo(product);
  for (int i = 0; i < side * side; ++i) {
    int expected = i;
    for (int k = 0; k < side; ++k) expected += elementOfA(i / side, k) * elementOfB(k, i % side);
    if (product[i] != expected) return false;
  }
  return true;
}

int main() {
  bool right = isRight<gpuHalf, float>() && isRight<signed char, int>();
  puts(right ? "ok" : "wrong");
  return right ? 0 : 1;
}
