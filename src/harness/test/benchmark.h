// Benchmarks, which `gpulab bench` runs and `gpulab check` leaves out.
#pragma once

#include <cstddef>
#include <functional>

#define BENCHMARK(name) TEST_CASE((name)*doctest::test_suite(::gpulab::harness::benchmarkSuite))

namespace gpulab::harness {

constexpr const char* benchmarkSuite = "benchmarks";

// The least that any solution must move through memory and compute. Rates are reported against it.
struct Work {
  double bytes = 0;
  double flops = 0;
};

// `test` is like any other: it makes inputs, has one CALL, and compares. Here it runs several times, its random inputs
// are made on the device, its CALL is repeated by the clock, and its comparison looks at samples.
// Ask for fewer samples only where one element of the reference is costly.
void measure(Work work, const std::function<void()>& test, std::size_t samples = 4096);

}  // namespace gpulab::harness
