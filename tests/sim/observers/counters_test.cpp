#include <fmt/core.h>

#include "sim/simulated_program.h"

TEST_SUITE_BEGIN("counters");

TEST_CASE("the memory counters equal those that Nsight Compute read on an H200") {
  const auto folder = gpulab::Path(SIM_TESTS_FOLDER) / "observers/counters";
  const SimulatedRun run =
      SimulatedProgram(std::vector{folder / "patterns.cu"}, {"--counters"}).run({{"GPULAB_SIM_COUNTERS", "1"}});
  const std::string measured = gpulab::readFile(folder / "patterns.csv");
  std::string counted = measured.substr(0, measured.find('\n') + 1);
  for (const auto& launch : run.launches) {
    counted += launch["kernel"].get<std::string>();
    for (const char* counter : {"global_load_requests", "global_load_sectors", "global_store_requests",
                                "global_store_sectors", "bank_conflicts"}) {
      counted += fmt::format(",{}", launch[counter].get<int>());
    }
    counted += '\n';
  }
  CHECK(counted == measured);
  CHECK(run.kinds().empty());
}

TEST_CASE("the other counters count what the source does, and counting has no other effect") {
  const SimulatedRun run = SimulatedProgram(R"(
    #include <cstdio>
    __managed__ int total;
    __managed__ float numbers[64];
    __managed__ double wide[64];
    __global__ void kernel(int n) {
      int t = threadIdx.x;
      numbers[t] = __sinf(fmaf(numbers[t], 3, 1));
      wide[t] = wide[t] + 1;
      __syncthreads();
      if (t % 4 == 0) atomicAdd(&total, 1);
      volatile int spilled[8];
      spilled[t % n] = t;
      if (t == 63) printf("once\n");
    }
    int main() { kernel<<<1, 64>>>(8); cudaDeviceSynchronize(); std::printf("%d %g\n", total, wide[0]); })",
                                            {"--counters"})
                               .run({{"GPULAB_SIM_COUNTERS", "2"}});
  CHECK(run.output == "once\n16 1\n");
  REQUIRE(run.launches.size() == 1);
  const auto& launch = run.launches[0];
  CHECK(launch["fp32_flops"] == 128);
  CHECK(launch["sfu_flops"] == 64);
  CHECK(launch["fp64_flops"] == 64);
  CHECK(launch["barriers"] == 2);
  CHECK(launch["global_atomics"] == 16);
  CHECK(launch["divergent_branches"] == 3);
  CHECK(launch["local_store_bytes"] == 256);
  CHECK(launch["occupancy"]["blocks_per_sm"] == 32);
  CHECK(launch["occupancy"]["registers_from"] == "estimate");
  const auto branch =
      std::ranges::find(launch["lines"], 11, [](const auto& line) { return line["line"].template get<int>(); });
  REQUIRE(branch != launch["lines"].end());
  const auto taken = (*branch)["divergence"]["taken"].get<std::string>();
  CHECK((taken.starts_with("01110111") || taken.starts_with("10001000")));
}

TEST_CASE("a kernel faults once on each managed page that the host has") {
  const SimulatedRun run = SimulatedProgram(R"(
    #include <initializer_list>
    __global__ void touch(float* values) { values[threadIdx.x * 512] = 1; }
    int main() {
      constexpr size_t page = 4096;
      float *plain, *half, *takenBack;
      for (float** values : {&plain, &half, &takenBack}) cudaMallocManaged(values, 8 * page);
      touch<<<1, 16>>>(plain);
      touch<<<1, 16>>>(plain);
      cudaMemPrefetchAsync(plain, 3 * page, cudaCpuDeviceId);
      touch<<<1, 16>>>(plain);
      cudaMemPrefetchAsync(half, 4 * page, 0);
      touch<<<1, 16>>>(half);
      cudaMemPrefetchAsync(half, 8 * page, 0);
      cudaDeviceSynchronize();
      cudaMemPrefetchAsync(takenBack, 8 * page, 0);
      takenBack[0] = 2;
      touch<<<1, 16>>>(takenBack);
      for (float* values : {plain, half, takenBack}) cudaFree(values);
    })",
                                            {"--counters"})
                               .run({{"GPULAB_SIM_COUNTERS", "2"}});
  std::vector<int> faults;
  for (const auto& launch : run.launches) {
    faults.push_back(launch["page_faults"]);
    CHECK(launch["managed_bytes"] == 64);
  }
  CHECK(faults == std::vector{8, 0, 3, 4, 1});
  CHECK(run.findings.empty());
}

TEST_CASE("loads that are under way together cost one wait") {
  const SimulatedRun run = SimulatedProgram(R"(
    #define EACH(k) _Pragma("unroll") for (int k = 0; k < 4; ++k)
    __global__ void inTurn(const int* in, int* out, int n) { EACH(k) out[k * n] = in[k * n] * n; }
    __global__ void restricted(const int* __restrict__ in, int* __restrict__ out, int n) {
      EACH(k) out[k * n] = in[k * n] * n;
    }
    __global__ void guarded(const int* in, int* out, int n) {
      int values[4];
      EACH(k) values[k] = threadIdx.x + k < n ? in[k * n] * n : 0;
      EACH(k) if (threadIdx.x + k < n) out[k * n] = values[k];
    }
    __global__ void chained(const int* __restrict__ in, int* __restrict__ out, int n) { *out = in[in[in[n]]]; }
    __global__ void rolled(const int* in, int* out, int n) {
      int sum = 0;
      _Pragma("unroll 1") for (int k = 0; k < n; ++k) sum += in[k];
      *out = sum;
    }
    int main() {
      int* values;
      cudaMalloc(&values, 1024);
      cudaMemset(values, 0, 1024);
      decltype(&inTurn) kernels[] = {inTurn, restricted, guarded, chained, rolled};
      for (auto kernel : kernels) kernel<<<1, 1>>>(values, values + 128, 8);
      cudaFree(values);
    })",
                                            {"--counters"})
                               .run({{"GPULAB_SIM_COUNTERS", "1"}});
  std::vector<int> waits;
  waits.reserve(run.launches.size());
  for (const auto& launch : run.launches) waits.push_back(launch["load_waits"]);
  INFO(nlohmann::json(waits).dump());
  CHECK(waits == std::vector{4, 1, 1, 3, 8});
}

TEST_SUITE_END();
