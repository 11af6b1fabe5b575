// What a program's own clocks show in the simulator.
#include <doctest/doctest.h>

#include <sstream>

#include "../simulated_program.h"

namespace {

const std::string prelude = R"(
#include <chrono>
#include <cstdio>
#include <sys/time.h>
#include <unistd.h>
__global__ void work(float* out, int steps) {
  float value = threadIdx.x;
  for (int i = 0; i < steps; ++i) value = value * 0.5f + 1;
  out[blockIdx.x * blockDim.x + threadIdx.x] = value;
}
template <class Work> float byEvents(Work work) {
  cudaEvent_t start, stop;
  cudaEventCreate(&start), cudaEventCreate(&stop);
  cudaEventRecord(start);
  work();
  cudaEventRecord(stop), cudaEventSynchronize(stop);
  float milliseconds;
  cudaEventElapsedTime(&milliseconds, start, stop);
  return milliseconds;
}
)";

SimulatedProgram programWith(const std::string& body) {
  return SimulatedProgram(prelude + "int main() { float* out; cudaMalloc(&out, 1 << 24);\n" + body + "cudaFree(out); }",
                          {"--counters"});
}

std::vector<double> numbersIn(const std::string& text) {
  std::istringstream stream(text);
  return {std::istream_iterator<double>(stream), {}};
}

}  // namespace

TEST_SUITE("timing") {
  TEST_CASE("events give the same times on any number of cores, whatever the host does between them") {
    const SimulatedProgram program = programWith(R"(
      printf("%.9f\n", byEvents([&] { work<<<2048, 256>>>(out, 100); }));
      printf("%.9f\n", byEvents([&] { usleep(20000), work<<<2048, 256>>>(out, 1000); }));)");
    const SimulatedRun run = program.run({{"GPULAB_SIM_THREADS", "1"}});
    CHECK(run.output == program.run({{"GPULAB_SIM_THREADS", "3"}}).output);
    const std::vector<double> times = numbersIn(run.output);
    CHECK(times.at(1) > 2 * times.at(0));
    CHECK(times.at(1) < 1);
    CHECK(run.errors == "note: the GPU's times are the simulator's estimates for an NVIDIA H100\n");
  }

  TEST_CASE("the host's clocks count its own work and its simulated waits") {
    // The GPU's part is far longer than the simulator takes for it, so a busy machine cannot change the outcome.
    const std::vector<double> seconds = numbersIn(programWith(R"(
      auto now = [] { return std::chrono::duration<double>(std::chrono::steady_clock::now().time_since_epoch()).count(); };
      double start = now();
      usleep(50000);
      printf("%f\n", now() - start);
      timeval before, after;
      char host;
      gettimeofday(&before, nullptr);
      double simulated = byEvents([&] { for (int i = 0; i < 2000; ++i) cudaMemcpy(&host, out, 1, cudaMemcpyDeviceToHost); }) / 1e3;
      gettimeofday(&after, nullptr);
      printf("%f %f\n", simulated, after.tv_sec - before.tv_sec + 1e-6 * (after.tv_usec - before.tv_usec));)")
                                                      .run()
                                                      .output);
    CHECK(seconds.at(0) >= 0.05);
    CHECK(seconds.at(1) > 0.01);
    CHECK(seconds.at(2) > 0.99 * seconds.at(1));
  }

  TEST_CASE("a program that asks for no time gets no estimate") {
    const SimulatedRun run = programWith("work<<<1, 1>>>(out, 1);").run();
    CHECK(run.errors.empty());
    CHECK_FALSE(run.launches.at(0).contains("estimated_ms"));
  }

  TEST_CASE("each piece of advice made its kernel faster on both GPUs") {
    for (const char* gpu : {"h100", "h200"}) {
      std::istringstream lines(
          gpulab::readFile(gpulab::Path(SIM_TESTS_FOLDER) / "timing/recorded" / (gpu + std::string(".txt"))));
      std::map<std::string, double> before;
      int pieces = 0;
      for (std::string line; std::getline(lines, line);) {
        std::string job, way;
        double milliseconds = 0;
        std::istringstream(line) >> job >> way >> milliseconds;
        if (way == "before") before[job] = milliseconds;
        if (way != "after") continue;
        CHECK_MESSAGE(before.at(job) > 1.3 * milliseconds, job);
        ++pieces;
      }
      CHECK(pieces > 20);
    }
  }
}
