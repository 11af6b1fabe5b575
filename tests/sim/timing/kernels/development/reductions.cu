// Sums, histograms and softmax: barriers, shuffles and atomics.
#include "../stopwatch.h"

enum class Tree { modulo, strided, sequential };

template <Tree tree>
__global__ void sumInTree(const float* in, float* sums) {
  extern __shared__ float partial[];
  unsigned t = threadIdx.x;
  partial[t] = in[threadNumber()];
  __syncthreads();
  for (unsigned width = 1; width < blockDim.x && tree != Tree::sequential; width *= 2) {
    if (tree == Tree::modulo && t % (2 * width) == 0) partial[t] += partial[t + width];
    if (tree == Tree::strided && 2 * width * t < blockDim.x) partial[2 * width * t] += partial[2 * width * t + width];
    __syncthreads();
  }
  for (unsigned half = blockDim.x / 2; half > 0 && tree == Tree::sequential; half /= 2) {
    if (t < half) partial[t] += partial[t + half];
    __syncthreads();
  }
  if (t == 0) sums[blockIdx.x] = partial[0];
}

__global__ void sumInLoop(const float* in, float* sum, int n) {
  float value = 0;
  for (int i = threadNumber(); i < n; i += threadCount()) value += in[i];
  value = warpSum(value);
  if (threadIdx.x % 32 == 0) atomicAdd(sum, value);
}

__global__ void sumByFirstThread(const float* in, float* sums, int length) {
  if (threadIdx.x != 0) return;
  float value = 0;
  for (int i = 0; i < length; ++i) value += in[blockIdx.x * length + i];
  sums[blockIdx.x] = value;
}

__global__ void sumWithSharedAtomics(const float* in, float* sums) {
  __shared__ float sum;
  if (threadIdx.x == 0) sum = 0;
  __syncthreads();
  atomicAdd(&sum, in[threadNumber()]);
  __syncthreads();
  if (threadIdx.x == 0) sums[blockIdx.x] = sum;
}

__global__ void countInGlobal(const unsigned* keys, unsigned* bins, unsigned mask) {
  atomicAdd(&bins[keys[threadNumber()] & mask], 1);
}

template <class Count>
__global__ void countInShared(const unsigned* keys, Count* bins, unsigned mask, int n) {
  __shared__ Count own[256];
  own[threadIdx.x] = 0;
  __syncthreads();
  for (int i = threadNumber(); i < n; i += threadCount()) atomicAdd(&own[keys[i] & mask], Count(1));
  __syncthreads();
  atomicAdd(&bins[threadIdx.x], own[threadIdx.x]);
}

__global__ void countOdd(const unsigned* keys, unsigned* count) {
  if (keys[threadNumber()] % 2 == 1) atomicAdd(count, 1);
}

// `team` threads share a row.
template <int team>
__global__ void softmax(const float* in, float* out, int columns) {
  int row = threadNumber() / team, first = threadIdx.x % team;
  in += row * columns;
  out += row * columns;
  float largest = -1e30F, total = 0;
  for (int i = first; i < columns; i += team) largest = fmaxf(largest, in[i]);
  for (int step = team / 2; step > 0; step /= 2) largest = fmaxf(largest, __shfl_xor_sync(allLanes, largest, step));
  for (int i = first; i < columns; i += team) total += expf(in[i] - largest);
  for (int step = team / 2; step > 0; step /= 2) total += __shfl_xor_sync(allLanes, total, step);
  for (int i = first; i < columns; i += team) out[i] = expf(in[i] - largest) / total;
}

int main() {
  constexpr int n = 1 << 21;
  DeviceArray<float> values(2 * n, randomFraction), out(2 * n);
  timeIt("sum", "modulo", [&] { sumInTree<Tree::modulo><<<n / 256, 256, 1024>>>(values, out); });
  timeIt("sum", "strided", [&] { sumInTree<Tree::strided><<<n / 256, 256, 1024>>>(values, out); });
  timeIt("sum", "sequential", [&] { sumInTree<Tree::sequential><<<n / 256, 256, 1024>>>(values, out); });
  timeIt("sum", "sequential-1024", [&] { sumInTree<Tree::sequential><<<n / 1024, 1024, 4096>>>(values, out); });
  timeIt("sum", "loop-528-blocks", [&] { sumInLoop<<<528, 256>>>(values, out, n); });
  timeIt("sum", "loop-1-block", [&] { sumInLoop<<<1, 1024>>>(values, out, n); });
  timeIt("sum", "first-thread", [&] { sumByFirstThread<<<n / 256, 256>>>(values, out, 256); });
  timeIt("sum", "shared-atomics", [&] { sumWithSharedAtomics<<<n / 256, 256>>>(values, out); });

  DeviceArray<unsigned> keys(n, mix), bins(1 << 20);
  timeIt("global-histogram", "1-bin", [&] { countInGlobal<<<n / 256, 256>>>(keys, bins, 0); });
  timeIt("global-histogram", "16-bins", [&] { countInGlobal<<<n / 256, 256>>>(keys, bins, 15); });
  timeIt("global-histogram", "256-bins", [&] { countInGlobal<<<n / 256, 256>>>(keys, bins, 255); });
  timeIt("global-histogram", "4096-bins", [&] { countInGlobal<<<n / 256, 256>>>(keys, bins, 4095); });
  timeIt("global-histogram", "1M-bins", [&] { countInGlobal<<<n / 256, 256>>>(keys, bins, (1 << 20) - 1); });
  timeIt("shared-histogram", "256-bins", [&] { countInShared<unsigned><<<264, 256>>>(keys, bins, 255, n); });
  timeIt("shared-histogram", "1-bin", [&] { countInShared<unsigned><<<264, 256>>>(keys, bins, 0, n); });
  timeIt("shared-histogram", "many-blocks", [&] { countInShared<unsigned><<<n / 256, 256>>>(keys, bins, 255, n); });
  timeIt("shared-histogram", "floats", [&] { countInShared<float><<<264, 256>>>(keys, out, 255, n); });
  timeIt("shared-histogram", "floats-4-bins", [&] { countInShared<float><<<264, 256>>>(keys, out, 3, n); });
  timeIt("count", "one-counter", [&] { countOdd<<<n / 256, 256>>>(keys, bins); });

  constexpr int rows = 4096, columns = 1024;
  timeIt("softmax", "thread-per-row", [&] { softmax<1><<<rows / 128, 128>>>(values, out, columns); });
  timeIt("softmax", "4-threads-per-row", [&] { softmax<4><<<rows * 4 / 128, 128>>>(values, out, columns); });
  timeIt("softmax", "warp-per-row", [&] { softmax<32><<<rows * 32 / 128, 128>>>(values, out, columns); });
}
