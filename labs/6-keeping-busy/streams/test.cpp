#include <harness/test.h>

#include <algorithm>
#include <array>
#include <map>

#include "lab.h"

// Of the time with no overlap. Two equal chunks take 67%, and sixteen 38%. With one download at the end, four
// chunks take 75%.
constexpr double longestShare = 0.7;

enum class Memory { pinned, pageable };

static Observed checkSolve(Memory memory, int n, int rounds) {
  auto place = memory == Memory::pinned ? pinned<float> : onHost<float>;
  auto in = place(randomVector<float>(n));
  auto out = place(outputVector<float>(n));
  auto buffer = scratchVector<float>(n);
  auto run = memory == Memory::pinned ? CALL(solvePinned, in, out, n, rounds, buffer)
                                      : CALL(solvePageable, in, out, n, rounds, buffer);
  checkEqual(out, [&](int i) {
    double start = in[i], x = start;
    for (int round = 0; round < rounds; ++round) x = start + std::sin(x) / 2;
    // A round adds an error of up to 4 roundings, and halves the error that it is given.
    return afterRounding<float>(x, 8);
  });
  return run;
}

struct Step {
  gpulab::report::Operation operation;
  double bytes;
  double start = 0, end = 0;
};
using Steps = std::map<std::uint64_t, Step>;  // By id, which is the order in which they were queued.

static Steps stepsOf(const Observed& run) {
  Steps steps;
  auto launch = run.launches.begin();  // These are listed in the same order as their operations.
  for (const auto& operation : run.operations) {
    bool isKernel = operation.kind == "kernel" && launch != run.launches.end();
    steps[operation.id] = {operation, 1.0 * (isKernel ? (launch++)->counters.bytesWritten : operation.bytes)};
  }
  return steps;
}

template <typename Measure>
static double sumOver(const Steps& steps, Measure measure) {
  double sum = 0;
  for (const auto& [id, step] : steps) sum += measure(step);
  return sum;
}

// A GPU has an engine for each of these, which does one operation at a time.
static const std::array<std::string, 3> engines = {"copy-to-device", "kernel", "copy-to-host"};

static double bytesOn(const std::string& engine, const Steps& steps) {
  return sumOver(steps, [&](const Step& step) { return step.operation.kind == engine ? step.bytes : 0; });
}

// Starts each step as early as it can, given that each engine's work takes a third of the serial time. Returns the end.
static double schedule(Steps& steps) {
  std::map<std::string, double> bytes, freeAt;
  for (const std::string& engine : engines) bytes[engine] = bytesOn(engine, steps);
  double end = 0;
  for (auto& [id, step] : steps) {
    const std::string& engine = step.operation.kind;
    step.start = freeAt[engine];
    for (std::uint64_t earlier : step.operation.after) {
      if (steps.contains(earlier)) step.start = std::max(step.start, steps[earlier].end);
    }
    freeAt[engine] = step.end = step.start + (bytes.contains(engine) ? step.bytes / bytes[engine] / 3 : 0);
    end = std::max(end, step.end);
  }
  return end;
}

static double kernelTimeBesideCopies(const Steps& steps) {
  return sumOver(steps, [&](const Step& kernel) {
    if (kernel.operation.kind != "kernel") return 0.0;
    return sumOver(steps, [&](const Step& copy) {
      double shared = std::min(kernel.end, copy.end) - std::max(kernel.start, copy.start);
      return copy.operation.kind == "kernel" ? 0 : std::max(shared, 0.0);
    });
  });
}

static void checkOverlap(Memory memory) {
  constexpr int n = 120'011;
  auto run = checkSolve(memory, n, 2);
  if (!run.simulated) return;

  Steps steps = stepsOf(run);
  double arrayBytes = 1.0 * n * sizeof(float);
  double leastMoved = std::min({bytesOn(engines[0], steps), bytesOn(engines[1], steps), bytesOn(engines[2], steps)});
  if (!CHECK_LIMIT("through-the-device", atLeast(leastMoved, arrayBytes),
                   "this lab wants it copied to the device, computed there, and copied back"))
    return;

  double pageable = sumOver(steps, [](const Step& step) { return step.operation.pageable ? step.bytes : 0; });
  CHECK_LIMIT("pinned", atMost(pageable, arrayBytes / 10),
              "the copies use pageable memory, which makes the host wait; pin it first");
  double share = schedule(steps);
  // With the kernels in the default stream this is 0, although an upload can still run beside a download.
  CHECK_LIMIT(
      "kernels-beside-copies", atLeast(kernelTimeBesideCopies(steps), 0.1),
      "the kernels cannot run while data is being copied. Look for a single stream, the "
      "default stream, or a wait inside the loop; `gpulab profile streams --html streams.html` draws the order");
  CHECK_LIMIT("overlap", atMost(share, longestShare),
              "at best it takes {:.0f}% of the time with no overlap, and this lab needs {:.0f}%; "
              "use more chunks, and let both the uploads and the downloads overlap the kernels",
              100 * share, 100 * longestShare);
}

TEST_CASE("solves pinned arrays of any length") {
  for (int n : sizes({4096, 1, 33, 63, 257, 10'007})) checkSolve(Memory::pinned, n, arbitraryInt(1, 5));
}

TEST_CASE("solves pageable arrays of any length") {
  for (int n : sizes({4096, 1, 10'007})) checkSolve(Memory::pageable, n, arbitraryInt(1, 5));
}

TEST_CASE("overlaps copies and kernels, given pinned memory") { checkOverlap(Memory::pinned); }

TEST_CASE("overlaps copies and kernels, given pageable memory") { checkOverlap(Memory::pageable); }

BENCHMARK("2^24 pinned floats, 64 rounds") {
  constexpr int n = 1 << 24;
  measure({.bytes = 2.0 * n * sizeof(float), .includesHost = true}, [] { checkSolve(Memory::pinned, n, 64); });
}

SIMULATED_BENCHMARK("2^22 pinned floats, 64 rounds") {
  constexpr int n = 1 << 22;
  measure({.bytes = 2.0 * n * sizeof(float), .includesHost = true}, [] { checkSolve(Memory::pinned, n, 64); });
}
