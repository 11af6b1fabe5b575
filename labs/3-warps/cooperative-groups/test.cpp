#include <harness/test.h>

#include "lab.h"

// One sample, of either sign, is louder than all the others.
static Observed checkNormalised(int n, int loudestAt) {
  int loudest = randomInt(1 << 22, (1 << 23) - 1);
  std::vector<int> values(n);
  for (int& value : values) value = randomInt(1 - loudest, loudest - 1);
  values[loudestAt] = loudestAt % 2 == 0 ? -loudest : loudest;

  auto samples = inputVector(values);
  auto out = outputVector<float>(n);
  auto peak = outputVector<int>(1);
  auto run = CALL(normalise, samples, out, peak, n);
  checkEqual(peak, [&](int) { return loudest; });
  checkEqual(out, [&](int i) { return afterRounding<float>(static_cast<double>(values[i]) / loudest, 2); });
  return run;
}

TEST_CASE("normalises short recordings") {
  for (int n : sizes({32, 1, 15, 17, 31, 33, 63, 65, 255, 257, 1031})) checkNormalised(n, arbitraryInt(0, n - 1));
}

TEST_CASE("normalises a recording of many blocks in one launch") {
  constexpr int n = 20'011, fewestBlocks = 8;
  Observed run = checkNormalised(n, n - 1);
  if (run.launches.empty()) return;
  CHECK_LIMIT("one-launch", atMost(run.launches.size(), 1), "it took {} launches; use one, with grid.sync() in it",
              run.launches.size());
  auto [x, y, z] = run.launches[0].grid;
  CHECK_LIMIT("many-blocks", atLeast(x * y * z, fewestBlocks),
              "most SMs are idle; launch at least {} blocks, and let them wait with grid.sync()", fewestBlocks);
}

TEST_CASE("normalises more samples than the GPU holds threads") {
  DeviceFacts device = testedDevice();
  int n = device.multiprocessors * device.maxThreadsPerMultiprocessor + 1031;
  checkNormalised(n, n - arbitraryInt(1, 1000));
}
