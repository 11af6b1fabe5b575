// Benchmarks, which `gpulab bench` runs and `gpulab check` leaves out.
#pragma once

#include <cstddef>
#include <functional>

#define BENCHMARK(name) TEST_CASE((name)*doctest::test_suite(::gpulab::harness::benchmarkSuite))
// Takes the place of the BENCHMARKs in the simulator. Its size should fill the GPU, and be no larger than that needs.
#define SIMULATED_BENCHMARK(name) TEST_CASE((name)*doctest::test_suite(::gpulab::harness::simulatedBenchmarkSuite))

namespace gpulab::harness {

constexpr const char* benchmarkSuite = "benchmarks";
constexpr const char* simulatedBenchmarkSuite = "simulated benchmarks";

// The minimum memory traffic and computation that any solution needs. Rates are computed from these.
struct Work {
  double bytes = 0;
  double flops = 0;
  bool includesHost = false;  // The lesson is about the host's work, such as the cost of launches, so time that too.
};

// `test` is written like any other test: it makes inputs, has one CALL, and compares. On a GPU it runs several times.
// Its random inputs are generated on the device, its CALL is repeated for timing, and only a sample of the output is
// compared. Ask for fewer samples only if each element of the reference is expensive.
void measure(Work work, const std::function<void()>& test, std::size_t samples = 4096);

}  // namespace gpulab::harness
