// Made-up figures for a run of `bench --all`, on a GPU that moves 3000 GB/s and does 60 TFLOP/s.
#pragma once

#include "course/bench/bench.h"
#include "course/bench/bench_timing.h"

namespace gpulab::course {

inline Comparison sampleComparison(const std::string& work, double bytes, double flops, double milliseconds,
                                   const std::string& baseline, double baselineMilliseconds) {
  auto timed = [&](const std::string& name, double time) {
    const std::vector<double> times = {0.99 * time, time, 1.01 * time};
    return TimedRuns{name, {bytes, flops, times, {}, 5, times}};
  };
  return compare(work, timed("file", milliseconds), timed(baseline, baselineMilliseconds));
}

inline BenchResults sampleBenchResults() {
  BenchResults results{.target = {.backend = "cuda", .deviceName = "Sample GPU"},
                       .peaks = {.bytesPerSecond = 3e12, .flopsPerSecond = 6e13}};
  auto add = [&](const char* lab, const char* file, const std::vector<Comparison>& benchmarks) {
    results.outcomes.push_back({.lab = lab, .file = file, .benchmarks = benchmarks});
  };
  add("transpose", "labs/tuned.cu",
      {sampleComparison("large", 2e9, 0, 0.8, "cublasSgeam", 1),
       sampleComparison("small", 2e6, 0, 0.04, "cublasSgeam", 0.02)});
  add("reduction", "tuned.cu", {sampleComparison("2^28 floats", 1e9, 25e7, 0.36, "CUB", 0.37)});
  add("softmax", "tuned.cu", {sampleComparison("rows", 1e9, 3e8, 0.38, "memcpy", 0.37)});
  add("fast-matmul", "tuned.cu", {sampleComparison("cube", 2e8, 1e11, 2, "cublasSgemm", 2.1)});
  add("tensor-cores", "tuned.cu", {sampleComparison("cube", 1e8, 1e11, 0.25, "cuBLAS", 0.15)});
  add("tensor-cores", "hopper.cu", {sampleComparison("cube", 1e8, 1e11, 0.16, "cuBLAS", 0.15)});
  return results;
}

}  // namespace gpulab::course
