// Dense and sparse linear algebra, and the layers of a neural network.
#include <cuda_fp16.h>
#include <mma.h>

#include "../stopwatch.h"

__global__ void timesVector(const float* matrix, const float* x, float* y, int n, int rowStep, int columnStep) {
  float sum = 0;
  for (int k = 0; k < n; ++k) sum += matrix[threadNumber() * rowStep + k * columnStep] * x[k];
  y[threadNumber()] = sum;
}

template <bool triangular>
__global__ void timesVectorByWarps(const float* matrix, const float* x, float* y, int n) {
  int row = threadNumber() / 32;
  float sum = 0;
  for (int k = threadIdx.x % 32; k < (triangular ? row : n); k += 32) sum += matrix[row * n + k] * x[k];
  sum = warpSum(sum);
  if (threadIdx.x % 32 == 0) y[row] = sum;
}

__global__ void timesVectorWithAtomics(const float* matrix, const float* x, float* y, int n) {
  float sum = warpSum(matrix[blockIdx.y * n + threadNumber()] * x[threadNumber()]);
  if (threadIdx.x % 32 == 0) atomicAdd(&y[blockIdx.y], sum);
}

template <int team>
__global__ void sparseRows(const int* starts, const int* columns, const float* values, const float* x, float* y) {
  int row = threadNumber() / team;
  float sum = 0;
  for (int k = starts[row] + threadIdx.x % team; k < starts[row + 1]; k += team) sum += values[k] * x[columns[k]];
  for (int step = team / 2; step > 0; step /= 2) sum += __shfl_down_sync(allLanes, sum, step);
  if (threadIdx.x % team == 0) y[row] = sum;
}

__global__ void sparsePadded(const int* columns, const float* values, const float* x, float* y, int length) {
  float sum = 0;
  for (int k = 0; k < length; ++k) {
    int i = k * threadCount() + threadNumber();
    sum += values[i] * x[columns[i]];
  }
  y[threadNumber()] = sum;
}

__device__ float blockSum(float value) {
  __shared__ float sums[32];
  value = warpSum(value);
  __syncthreads();
  if (threadIdx.x % 32 == 0) sums[threadIdx.x / 32] = value;
  __syncthreads();
  return warpSum(threadIdx.x % 32 < blockDim.x / 32 ? sums[threadIdx.x % 32] : 0);
}

template <int team>
__global__ void layerNorm(const float* in, const float* gains, float* out, int width) {
  auto teamSum = [](float value) { return team == 1 ? value : team == 32 ? warpSum(value) : blockSum(value); };
  int start = threadNumber() / team * width, first = threadIdx.x % team;
  float sum = 0, squares = 0;
  for (int i = first; i < width; i += team) sum += in[start + i];
  float mean = teamSum(sum) / width;
  for (int i = first; i < width; i += team) squares += (in[start + i] - mean) * (in[start + i] - mean);
  float scale = rsqrtf(teamSum(squares) / width + 1e-5F);
  for (int i = first; i < width; i += team) out[start + i] = (in[start + i] - mean) * scale * gains[i];
}

__device__ float gelu(float x) { return 0.5F * x * (1 + tanhf(0.79788F * (x + 0.044715F * x * x * x))); }

__global__ void geluOfFloats(const float* in, float* out) { out[threadNumber()] = gelu(in[threadNumber()]); }

__global__ void geluInDouble(const float* in, float* out) {
  double x = in[threadNumber()];
  out[threadNumber()] = 0.5 * x * (1 + tanh(0.79788 * (x + 0.044715 * pow(x, 3.0))));
}

__global__ void geluOfPairs(const half2* in, half2* out) {
  float2 pair = __half22float2(in[threadNumber()]);
  out[threadNumber()] = __floats2half2_rn(gelu(pair.x), gelu(pair.y));
}

template <class Word>
__global__ void embed(const unsigned* tokens, const Word* table, Word* out, int width, int vocabulary) {
  int i = threadNumber();
  out[i] = table[tokens[i / width] % vocabulary * width + i % width];
}

__global__ void embedByThreads(const unsigned* tokens, const float* table, float* out, int width, int vocabulary) {
  const float* row = table + tokens[threadNumber()] % vocabulary * width;
  for (int i = 0; i < width; ++i) out[threadNumber() * width + i] = row[i];
}

__global__ void embedBackward(const unsigned* tokens, float* table, const float* gradients, int width, int vocabulary) {
  int i = threadNumber();
  atomicAdd(&table[tokens[i / width] % vocabulary * width + i % width], gradients[i]);
}

// Many products of 16 x 16 matrices.
__global__ void smallProducts(const half* a, const half* b, float* c) {
  int start = blockIdx.x * 256, row = threadIdx.x / 16, column = threadIdx.x % 16;
  float sum = 0;
  for (int k = 0; k < 16; ++k) sum += __half2float(a[start + row * 16 + k]) * __half2float(b[start + column * 16 + k]);
  c[start + threadIdx.x] = sum;
}

__global__ void smallProductsOnTensorCores(const half* a, const half* b, float* c) {
  using namespace nvcuda::wmma;
  int start = threadNumber() / 32 * 256;
  fragment<matrix_a, 16, 16, 16, half, row_major> left;
  fragment<matrix_b, 16, 16, 16, half, col_major> right;
  fragment<accumulator, 16, 16, 16, float> sums;
  fill_fragment(sums, 0);
  load_matrix_sync(left, a + start, 16);
  load_matrix_sync(right, b + start, 16);
  mma_sync(sums, left, right, sums);
  store_matrix_sync(c + start, sums, 16, mem_row_major);
}

int main() {
  constexpr int side = 3072, count = side * side;
  DeviceArray<float> matrix(count, randomFraction), x(1 << 17, randomFraction), out(count);
  timeIt("matrix-vector", "thread-per-row", [&] { timesVector<<<side / 128, 128>>>(matrix, x, out, side, side, 1); });
  timeIt("matrix-vector", "transposed", [&] { timesVector<<<side / 128, 128>>>(matrix, x, out, side, 1, side); });
  timeIt("matrix-vector", "warp-per-row", [&] { timesVectorByWarps<false><<<side / 4, 128>>>(matrix, x, out, side); });
  timeIt("matrix-vector", "triangular", [&] { timesVectorByWarps<true><<<side / 4, 128>>>(matrix, x, out, side); });
  timeIt("matrix-vector", "atomics",
         [&] { timesVectorWithAtomics<<<dim3(side / 256, side), 256>>>(matrix, x, out, side); });

  constexpr int rows = 1 << 17, length = 32;
  DeviceArray<int> starts(rows + 1, [](int row) { return row * length - (row == 0 ? 0 : mix(row) % 24); });
  DeviceArray<int> columns(rows * length, [](size_t i) { return mix(i) % rows; });
  DeviceArray<int> banded(rows * length, [](size_t i) { return (i / length + i % length) % rows; });
  timeIt("sparse", "thread-per-row", [&] { sparseRows<1><<<rows / 256, 256>>>(starts, columns, matrix, x, out); });
  timeIt("sparse", "8-threads-per-row", [&] { sparseRows<8><<<rows / 32, 256>>>(starts, columns, matrix, x, out); });
  timeIt("sparse", "warp-per-row", [&] { sparseRows<32><<<rows / 8, 256>>>(starts, columns, matrix, x, out); });
  timeIt("sparse", "padded", [&] { sparsePadded<<<rows / 256, 256>>>(columns, matrix, x, out, length); });
  timeIt("banded", "thread-per-row", [&] { sparseRows<1><<<rows / 256, 256>>>(starts, banded, matrix, x, out); });
  timeIt("banded", "8-threads-per-row", [&] { sparseRows<8><<<rows / 32, 256>>>(starts, banded, matrix, x, out); });

  constexpr int tokens = 8192, width = 768, n = tokens * width;
  timeIt("layer-norm", "thread-per-row", [&] { layerNorm<1><<<tokens / 64, 64>>>(matrix, x, out, width); });
  timeIt("layer-norm", "warp-per-row", [&] { layerNorm<32><<<tokens / 8, 256>>>(matrix, x, out, width); });
  timeIt("layer-norm", "block-per-row", [&] { layerNorm<256><<<tokens, 256>>>(matrix, x, out, width); });
  timeIt("layer-norm", "thread-per-element", [&] { layerNorm<width><<<tokens, width>>>(matrix, x, out, width); });

  DeviceArray<half> halves(n, [](size_t i) { return __float2half(randomFraction(i)); });
  timeIt("gelu", "float", [&] { geluOfFloats<<<n / 256, 256>>>(matrix, out); });
  timeIt("gelu", "double", [&] { geluInDouble<<<n / 256, 256>>>(matrix, out); });
  timeIt("gelu", "half2", [&] { geluOfPairs<<<n / 512, 256>>>(halves.as<half2>(), out.as<half2>()); });

  DeviceArray<unsigned> ids(tokens, mix);
  constexpr int vocabulary = count / width;
  timeIt("embedding", "floats", [&] { embed<float><<<n / 256, 256>>>(ids, matrix, out, width, vocabulary); });
  timeIt("embedding", "float4",
         [&] { embed<<<n / 1024, 256>>>(ids, matrix.as<float4>(), out.as<float4>(), width / 4, vocabulary); });
  timeIt("embedding", "thread-per-token",
         [&] { embedByThreads<<<tokens / 64, 64>>>(ids, matrix, out, width, vocabulary); });
  timeIt("embedding-backward", "many-tokens",
         [&] { embedBackward<<<n / 256, 256>>>(ids, out, matrix, width, vocabulary); });
  timeIt("embedding-backward", "2-tokens", [&] { embedBackward<<<n / 256, 256>>>(ids, out, matrix, width, 2); });

  constexpr int products = n / 512;
  const half *left = halves, *right = left + n / 2;
  timeIt("small-products", "scalar", [&] { smallProducts<<<products, 256>>>(left, right, out); });
  timeIt("small-products", "tensor-cores",
         [&] { smallProductsOnTensorCores<<<products / 4, 128>>>(left, right, out); });
}
