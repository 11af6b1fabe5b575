// What a program can observe of the simulator.
#include "sim/simulated_program.h"

TEST_SUITE_BEGIN("runtime");

TEST_CASE("a launch error is cleared by reading it, and a kernel's fault sticks until a reset") {
  const SimulatedRun run = SimulatedProgram(R"(
    #include <cstdio>
    __global__ void store(int* out) { *out = 1; }
    void show(cudaError_t error) { std::printf("%s\n", cudaGetErrorName(error) + 4); }
    int main() {
      int* data;
      store<<<1, 2048>>>(nullptr);
      show(cudaPeekAtLastError());
      show(cudaDeviceSynchronize());
      show(cudaGetLastError());
      store<<<1, 1>>>(nullptr);
      show(cudaGetLastError());
      show(cudaDeviceSynchronize());
      show(cudaGetLastError());
      show(cudaMalloc(&data, 4));
      cudaDeviceReset();
      show(cudaMalloc(&data, 4));
    })")
                               .run();
  CHECK(run.output ==
        "ErrorInvalidValue\nSuccess\nErrorInvalidValue\nSuccess\n"
        "ErrorIllegalAddress\nErrorIllegalAddress\nErrorIllegalAddress\nSuccess\n");
}

TEST_CASE("device printf formats as the host's does, and appears when the host waits") {
  const SimulatedRun run = SimulatedProgram(R"(
    #include <cstdio>
    __global__ void print(char c) {
      char local[3] = {c, 'y', 0};
      printf("%5.2f|%-4d|%lld|%zu|%#x|%c|%.3s|%s|%*d|%%|%e\n", 3.14159f, -7, 1LL << 40, sizeof c, 255, c, "abcdef", local, 3, 1, 1e-3);
    }
    int main() { print<<<1, 1>>>('x'); std::puts("launched"); cudaDeviceSynchronize(); std::puts("done"); })")
                               .run();
  CHECK(run.output == "launched\n 3.14|-7  |1099511627776|1|0xff|x|abc|xy|  1|%|1.000000e-03\ndone\n");
}

TEST_CASE("a launch may have the spaces that Visual Studio puts in it") {
  const SimulatedRun run = SimulatedProgram(R"(
    #include <cstdio>
    __global__ void print(int shift) { printf("> > > %d\n", 8 >> shift); }
    int main() { print << <1, 1 >> > (1); cudaDeviceSynchronize(); })")
                               .run();
  CHECK(run.output == "> > > 4\n");
}

TEST_CASE("output, results and findings do not depend on the number of host threads") {
  const SimulatedProgram program(R"(
    #include <cstdio>
    __managed__ float total;
    __managed__ unsigned next, order[4000], racy[4001];
    __global__ void honest() {
      float x = threadIdx.x + 1;
      for (int i = 0; i < blockIdx.x * 7 % 50; ++i) x = x * 1.01f + 0.1f;
      if (threadIdx.x == 0 && blockIdx.x % 500 == 3) printf("block %d\n", blockIdx.x);
      atomicAdd(&total, 1 / x);
      if (threadIdx.x == 0) order[atomicAdd(&next, 1)] = blockIdx.x;
    }
    __global__ void racing() { racy[blockIdx.x + 1] = racy[blockIdx.x] * 3 + threadIdx.x; }
    int main() {
      honest<<<4000, 64>>>();
      racing<<<4000, 64>>>();
      cudaDeviceSynchronize();
      unsigned hash = 0;
      for (int i = 0; i < 4000; ++i) hash = hash * 31 + order[i] + racy[i];
      std::printf("%a %u\n", total, hash);
    })",
                                 {"--counters"});
  const auto runOn = [&](const char* threads) {
    return program.run({{"GPULAB_SIM_THREADS", threads}, {"GPULAB_SIM_COUNTERS", "2"}});
  };
  const SimulatedRun alone = runOn("1");
  CHECK(alone.kinds() == std::set<std::string>{"race"});
  CHECK(alone.output.starts_with("block 3\nblock 503\n"));
  for (const char* threads : {"2", "7"}) {
    const SimulatedRun together = runOn(threads);
    CHECK(together.output == alone.output);
    CHECK(together.report == alone.report);
  }
}

TEST_CASE("properties and occupancy follow the profile, and a time is marked as an estimate") {
  const SimulatedProgram program(R"(
    #include <cstdio>
    __global__ void kernel() {}
    int main() {
      cudaDeviceProp device;
      cudaGetDeviceProperties(&device, 0);
      int blocks;
      cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, kernel, 128, 20 << 10);
      std::printf("%s %d %d %d\n", device.name, device.warpSize, device.multiProcessorCount, blocks);
      cudaEvent_t event;
      cudaEventCreate(&event);
      cudaEventRecord(event);
      float time;
      return cudaEventElapsedTime(&time, event, event);
    })");
  const SimulatedRun run = program.run();
  CHECK(run.output == "NVIDIA H100 (simulated) 32 132 10\n");
  CHECK_CONTAINS(run.errors, "the simulator's estimates for an");
  CHECK(program.run({{"GPULAB_SIM_DEVICE", "mi250x"}}).output == "AMD Instinct MI250X (simulated) 64 110 3\n");
}

TEST_CASE("files call each other's device functions and kernels, and keep their own static names") {
  gpulab::ScratchFolder folder;
  const std::vector files{folder.newPath("主程序 one.cu"), folder.newPath("two.cu")};
  gpulab::writeFile(files[0], R"(
    #include <cstdio>
    extern __device__ int base;
    __device__ int scaled(const int* values, int i);
    __global__ void fromOther();
    static __device__ int own() { return 1; }
    __global__ void first(const int* values) { printf("%d %d\n", scaled(values, 1) + base, own() + values[2]); }
    int main() {
      int* values;
      cudaMallocManaged(&values, 2 * sizeof(int));
      values[1] = 4;
      first<<<1, 1>>>(values);
      fromOther<<<1, 1>>>();
      cudaFree(values);
    })");
  gpulab::writeFile(files[1], R"(
    #include <cstdio>
    __device__ int base = 100;
    __device__ int scaled(const int* values, int i) { return 10 * values[i]; }
    static __device__ int own() { return 2; }
    __global__ void fromOther() { printf("%d\n", own()); })");
  const SimulatedRun run = SimulatedProgram(files).run();
  CHECK(run.output == "140 1\n2\n");
  REQUIRE(run.findings.size() == 1);
  CHECK(run.findings[0]["locations"][0]["file"] == files[0].string());
}

TEST_CASE("the timeline shows which operations may overlap") {
  const SimulatedRun run = SimulatedProgram(R"(
    __global__ void kernel() {}
    int main() {
      cudaStream_t streams[2];
      for (auto& stream : streams) cudaStreamCreate(&stream);
      for (auto stream : streams) kernel<<<1, 1, 0, stream>>>();
      kernel<<<1, 1>>>();
      cudaDeviceSynchronize();
      kernel<<<1, 1, 0, streams[0]>>>();
      cudaDeviceSynchronize();
    })",
                                            {"--counters"})
                               .run({{"GPULAB_SIM_COUNTERS", "2"}});
  std::vector<std::vector<int>> after;
  after.reserve(run.operations.size());
  for (const auto& operation : run.operations) after.push_back(operation["after"]);
  CHECK(after == std::vector<std::vector<int>>{{}, {}, {1, 2}, {3}});
}

TEST_SUITE_END();
