#include <harness/test.h>

#include "lab.h"

constexpr int tableSize = 1000;

static const char* nameOf(Status status) {
  return status == Status::ok ? "ok" : status == Status::launchFailed ? "launchFailed" : "kernelFailed";
}

static std::vector<long long> goodIndices(int n) {
  std::vector<long long> indices(n);
  for (long long& index : indices) index = randomInt(0, tableSize - 1);
  return indices;
}

static void checkGather(const std::vector<long long>& chosen, int threadsPerBlock, Status wanted) {
  int n = static_cast<int>(chosen.size());
  auto table = randomVector<float>(tableSize);
  auto indices = inputVector(chosen);
  auto out = outputVector<float>(n);
  Status status = CALL(gather, table, indices, out, n, threadsPerBlock).value;
  if (status != wanted)
    FAIL_BECAUSE("it should return Status::{}, but returns Status::{}", nameOf(wanted), nameOf(status));
  if (wanted == Status::ok) checkEqual(out, [&](int i) { return table[indices[i]]; });
}

static void checkAllocation(size_t bytes, bool fits) {
  if (CALL(canAllocate, bytes).value != fits) FAIL_BECAUSE("it should return {}, but returns {}", fits, !fits);
}

TEST_CASE("reports success when all is well") {
  checkAllocation(arbitraryInt(1, 1 << 20), true);
  for (int n : sizes({1, 33, 65, 1025, 10'007})) {
    for (int threadsPerBlock : {64, 1024}) checkGather(goodIndices(n), threadsPerBlock, Status::ok);
  }
}

TEST_CASE("survives an allocation that is too large") {
  if (!provoke(Failure::allocation)) return;
  checkAllocation(testedDevice().memoryBytes * arbitraryInt(100, 200), false);
  checkGather(goodIndices(100), 64, Status::ok);
}

TEST_CASE("reports a launch that is refused, and goes on working") {
  for (int threadsPerBlock : {2048, 1025}) {
    if (!provoke(Failure::launch)) return;
    checkGather(goodIndices(3000), threadsPerBlock, Status::launchFailed);
    checkGather(goodIndices(3000), 256, Status::ok);
  }
}

TEST_CASE("reports a kernel that fails as it runs") {
  if (!provoke(Failure::kernel)) return;
  std::vector<long long> indices = goodIndices(3000);
  indices[arbitraryInt(0, 2999)] = 1LL << 42;  // A GPU notices only an address that is far from every array.
  checkGather(indices, 256, Status::kernelFailed);
}
