#include <harness/test.h>

#include "lab.h"

static Observed checkAdvanced(int n, int steps) {
  auto seeds = randomVector<unsigned>(n);
  auto out = outputVector<unsigned>(n);
  auto run = CALL(advanceGenerators, seeds, out, n, steps);
  checkEqual(out, [&](int i) {
    constexpr unsigned (*generators[])(unsigned) = {stepXorshift, stepMurmur, stepPcg, stepWang};
    unsigned state = seeds[i];
    for (int step = 0; step < steps; ++step) state = generators[i % generatorCount](state);
    return state;
  });
  return run;
}

TEST_CASE("advances any number of generators") {
  for (int n : sizes({1024, 1, 2, 31, 33, 63, 65, 255, 257, 1031})) checkAdvanced(n, arbitraryInt(1, 9));
  checkAdvanced(100, 0);
}

// The limits in lab.toml are for this call, and count on its number of steps.
TEST_CASE("keeps the lanes of a warp on one path") {
  Observed run = checkAdvanced(10'007, 100);
  double activeLanes = 0, instructions = 0;
  for (const auto& launch : run.launches) {
    activeLanes += launch.counters.activeLanes;
    instructions += launch.counters.instructions;
  }
  // A limit cannot depend on the warp size, and half of a wide warp meets it.
  bool isWide = !run.launches.empty() && run.launches[0].warpSize == 64;
  if (!isWide || instructions == 0) return;
  CHECK_LIMIT("wide-warps-agree", atLeast(activeLanes / instructions, 48),
              "only {:.0f} of a warp's 64 lanes are active on average; give all 64 one generator",
              activeLanes / instructions);
}

BENCHMARK("2^21 generators, 512 steps") {
  measure({}, [] { checkAdvanced(1 << 21, 512); });
}

SIMULATED_BENCHMARK("2^19 generators, 512 steps") {
  measure({}, [] { checkAdvanced(1 << 19, 512); });
}
