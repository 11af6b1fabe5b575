// The inputs are small whole numbers, so every result is exact.
#include <gpu/matrix_tile.h>

#include <algorithm>
#include <random>

#include "suite.h"

constexpr int side = gpuTileSize, pitch = 24;

enum class Way { direct, transposed, shared, sharedTransposed, withNoInstructions };

static std::vector<int> randomElements(int seed, int limit) {
  std::minstd_rand random(seed);
  std::vector<int> elements(side * side);
  for (int& element : elements) element = static_cast<int>(random() % (2 * limit)) - limit;
  return elements;
}

static std::vector<int> productOf(const std::vector<int>& a, const std::vector<int>& b) {
  std::vector<int> c(side * side);
  for (int i = 0; i < side * side; ++i) {
    for (int k = 0; k < side; ++k) c[i] += a[i / side * side + k] * b[k * side + i % side];
  }
  return c;
}

template <typename Element, typename Tile>
static __device__ void loadOneWay(Tile& tile, const int* matrix, Way way) {
  __shared__ __align__(16) Element staged[side][pitch];
  bool transposed = way == Way::transposed || way == Way::sharedTransposed;
  for (int i = threadIdx.x; i < side * side; i += blockDim.x) {
    (transposed ? staged[i % side][i / side] : staged[i / side][i % side]) = Element(float(matrix[i]));
  }
  __syncthreads();
  if (way == Way::direct || way == Way::withNoInstructions) gpuLoadTile(tile, &staged[0][0], pitch);
  if (way == Way::transposed) gpuLoadTileTransposed(tile, &staged[0][0], pitch);
  if constexpr (std::is_same_v<Element, gpuHalf>) {
    auto address = [&](int row, int column) { return &staged[row][column]; };
    if (way == Way::shared) gpuLoadSharedTile(tile, address);
    if (way == Way::sharedTransposed) gpuLoadSharedTileTransposed(tile, address);
  }
  __syncthreads();
}

// c = 2 * a * b, in its first rows and columns.
template <typename Element, typename Sum>
static __global__ void doubledProductKernel(const int* a, const int* b, Sum* c, Way way, int rows, int columns) {
  gpuTileA<Element> left;
  gpuTileB<Element> right;
  gpuTileSum<Sum> sum;
  loadOneWay<Element>(left, a, way);
  loadOneWay<Element>(right, b, way);
  gpuMultiplyTiles(sum, left, right);
  if (way == Way::withNoInstructions) {
    gpu::plain::multiplyTiles(sum.values, left.lines, right.lines);
  } else {
    gpuMultiplyTiles(sum, left, right);
  }
  gpuStoreTile(sum, c, side, rows, columns);
}

template <typename Element, typename Sum>
static void checkProduct(Way way, int rows = side, int columns = side) {
  CAPTURE(int(way));
  std::vector<int> a = randomElements(1, 128), b = randomElements(2, 128), expected = productOf(a, b);
  gpu::Buffer<int> left = toDevice(a), right = toDevice(b);
  gpu::Buffer<Sum> c = toDevice(std::vector<Sum>(side * side, -1));
  doubledProductKernel<Element>
      <<<1, deviceProperties().warpSize>>>(left.data(), right.data(), c.data(), way, rows, columns);
  OK(gpuGetLastError());
  std::vector<Sum> actual = toHost(c);
  for (int i = 0; i < side * side; ++i) {
    REQUIRE(actual[i] == (i / side < rows && i % side < columns ? 2 * expected[i] : -1));
  }
}

TEST_CASE("tiles of halves multiply, however they are loaded") {
  for (Way way : {Way::direct, Way::transposed, Way::shared, Way::sharedTransposed, Way::withNoInstructions}) {
    checkProduct<gpuHalf, float>(way);
  }
}

TEST_CASE("tiles of bytes multiply, however they are loaded") {
  for (Way way : {Way::direct, Way::transposed, Way::withNoInstructions}) checkProduct<int8_t, int>(way);
}

TEST_CASE("a tile is stored up to the edge of its matrix") {
  checkProduct<gpuHalf, float>(Way::direct, 11, 5);
  checkProduct<int8_t, int>(Way::direct, 3, 10);
}

// c = a * b * b, with each element's row sum and row maximum beside it.
static __global__ void chainKernel(const int* a, const int* b, float3* c) {
  gpuTileA<gpuHalf> left;
  gpuTileB<gpuHalf> right;
  gpuTileSum<float> first, second;
  loadOneWay<gpuHalf>(left, a, Way::direct);
  loadOneWay<gpuHalf>(right, b, Way::direct);
  gpuMultiplyTiles(first, left, right);
  gpuMultiplyTiles(second, gpuRoundToTileA(first), right);
  for (int i = 0; i < gpuMaxTileRowsPerLane && i < gpuTileRowsPerLane(); ++i) {
    const float* own = second.values[i];
    float sum = gpuSumAlongTileRow(own[0] + own[1] + own[2] + own[3]);
    float largest = gpuMaxAlongTileRow(fmaxf(fmaxf(own[0], own[1]), fmaxf(own[2], own[3])));
    for (int j = 0; j < gpuTileColumnsPerLane; ++j) {
      c[gpuTileRow(i) * side + gpuTileColumn(j)] = make_float3(own[j], sum, largest);
    }
  }
}

TEST_CASE("sums become a factor, and lanes know their elements and share their rows") {
  std::vector<int> a = randomElements(3, 8), b = randomElements(4, 8), expected = productOf(productOf(a, b), b);
  gpu::Buffer<int> left = toDevice(a), right = toDevice(b);
  gpu::Buffer<float3> c(side * side);
  chainKernel<<<1, deviceProperties().warpSize>>>(left.data(), right.data(), c.data());
  OK(gpuGetLastError());
  std::vector<float3> actual = toHost(c);
  for (int i = 0; i < side * side; ++i) {
    auto row = expected.begin() + i / side * side;
    REQUIRE(actual[i].x == expected[i]);
    REQUIRE(actual[i].y == std::accumulate(row, row + side, 0));
    REQUIRE(actual[i].z == *std::max_element(row, row + side));
  }
}
