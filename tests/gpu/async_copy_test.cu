#include <gpu/async_copy.h>

#include "suite.h"

constexpr int copiers = 128, groups = 3;

// Each group copies a row of `in`, with zeros from element `count` on, and the row is written out backwards.
template <int words>
static __global__ void reverseRowsKernel(const int* in, int* out, int count) {
  constexpr int width = copiers * words;
  __shared__ __align__(16) int rows[groups + 1][width];
  int column = threadIdx.x * words;
  for (int row = 0; row <= groups; ++row) {
    int index = row * width + column;
    if (row < groups) gpuCopyAsync<words * sizeof(int)>(&rows[row][column], in + index, index < count);
    gpuCommitCopies();
    gpuWaitForCopies<1>();
    __syncthreads();
    for (int i = threadIdx.x; row > 0 && i < width; i += copiers) out[row * width - 1 - i] = rows[row - 1][i];
  }
}

template <int words>
static void checkCopies() {
  constexpr int width = copiers * words, count = groups * width - 20;
  gpu::Buffer<int> in = toDevice(countingFrom(1, count)), out(groups * width);
  reverseRowsKernel<words><<<1, copiers>>>(in.data(), out.data(), count);
  OK(gpuGetLastError());
  std::vector<int> actual = toHost(out);
  for (int i = 0; i < groups * width; ++i) {
    REQUIRE(actual[i / width * width + width - 1 - i % width] == (i < count ? i + 1 : 0));
  }
}

TEST_CASE("asynchronous copies of each size arrive group by group, with zeros beyond the end") {
  checkCopies<1>();
  checkCopies<2>();
  checkCopies<4>();
}
