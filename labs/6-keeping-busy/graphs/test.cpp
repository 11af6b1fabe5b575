#include <harness/test.h>

#include <set>

#include "lab.h"

static Observed checkEvolve(int n, int steps) {
  auto start = randomVector<unsigned char>(n, wholeNumbers(0, 1));
  auto end = outputVector<unsigned char>(n);
  auto spare = scratchVector<unsigned char>(n);
  auto run = CALL(evolve, start, end, spare, n, steps);

  std::vector<unsigned char> ring(n), next(n);
  for (int i = 0; i < n; ++i) ring[i] = start[i];
  for (int step = 0; step < steps; ++step) {
    for (int i = 0; i < n; ++i) next[i] = ring[(i + n - 1) % n] ^ (ring[i] | ring[(i + 1) % n]);
    ring.swap(next);
  }
  checkEqual(end, [&](int i) { return ring[i]; });
  return run;
}

TEST_CASE("evolves rings of any length") {
  for (int n : sizes({256, 1, 31, 33, 63, 65, 257, 2053})) checkEvolve(n, arbitraryInt(1, 6));
}

TEST_CASE("takes any number of steps") {
  for (int steps : sizes({0, 1, 2, 64, 100, 129})) checkEvolve(67, steps);
}

TEST_CASE("builds a graph once, and launches it many times") {
  constexpr size_t steps = 603;
  auto run = checkEvolve(67, steps);
  if (!run.simulated) return;

  std::set<std::uint64_t> graphLaunches, nodes;
  size_t calls = 0;
  for (const auto& operation : run.operations) {
    if (operation.graphLaunch == 0 || graphLaunches.insert(operation.graphLaunch).second) ++calls;
    if (operation.graphNode != 0) nodes.insert(operation.graphNode);
  }
  // A graph of 4 to 200 steps keeps both counts below this. Without a graph, or without reuse, one is three times it.
  constexpr size_t most = steps / 3;
  CHECK_LIMIT("a-launch-for-each-step", atLeast(run.launches.size(), steps),
              "only {} kernels ran for {} steps; in this lab each step is a launch", run.launches.size(), steps);
  CHECK_LIMIT("few-calls", atMost(calls, most),
              "the host made {} calls to queue {} steps, and may make {}; put many steps in a graph", calls, steps,
              most);
  CHECK_LIMIT("few-nodes", atMost(nodes.size(), most),
              "graphs with {} nodes in all were built for {} steps, and {} are allowed. Building a "
              "node costs more than a launch: build a short graph once, and launch it again and again",
              nodes.size(), steps, most);
}

BENCHMARK("4096 cells, 2000 steps") {
  constexpr int n = 4096, steps = 2000;
  measure({.bytes = 2.0 * n * steps, .includesHost = true}, [] { checkEvolve(n, steps); });
}

SIMULATED_BENCHMARK("4096 cells, 400 steps") {
  constexpr int n = 4096, steps = 400;
  measure({.bytes = 2.0 * n * steps, .includesHost = true}, [] { checkEvolve(n, steps); });
}
