// The counters follow what nvcc makes of a kernel, where that differs from clang's PTX.
#include <doctest/doctest.h>

#include "../simulated_program.h"

namespace {

// One warp runs the body, with n = 2048.
nlohmann::json launchOf(const std::string& body, const std::string& qualifier = "") {
  const std::string source =
      "__global__ void kernel(const float* " + qualifier + " in, float* " + qualifier + " out, int n) {\n" + body + R"(
    }
    int main() {
      float* array;
      cudaMalloc(&array, 1 << 16), cudaMemset(array, 0, 1 << 16);
      kernel<<<1, 32>>>(array, array + 8192, 2048);
      cudaFree(array);
    })";
  return SimulatedProgram(source, {"--counters"}).run({{"GPULAB_SIM_COUNTERS", "1"}}).launches.at(0);
}

}  // namespace

TEST_SUITE("assembler") {
  TEST_CASE("loads through __restrict__ pointers move ahead of stores in an unrolled loop") {
    const std::string loop =
        "int step = blockDim.x;\n#pragma unroll 8\nfor (int i = threadIdx.x; i < n; i += step) out[i] = 2 * in[i];";
    CHECK(launchOf(loop)["load_waits"] == 64);
    CHECK(launchOf(loop, "__restrict__")["load_waits"] == 8);
  }

  TEST_CASE("a loop is unrolled only if its counter cannot wrap around") {
    const auto waitsWithStep = [](const std::string& step) {
      return launchOf("float sum = 0; for (int i = threadIdx.x; i < n; i += " + step +
                      ") sum += in[i]; out[threadIdx.x] = sum;")["load_waits"];
    };
    CHECK(waitsWithStep("blockDim.x") == 64);
    CHECK(waitsWithStep("(int)blockDim.x") == 16);
  }

  TEST_CASE("an array stays in registers if its loops can be unrolled, also by the warp size") {
    CHECK(launchOf(R"(
      float sums[64] = {};
      for (int j = 0; j < n / 64; ++j)
        for (int i = 0; i < 2048 / warpSize; ++i) sums[i] += expf(in[j * 64 + i]) / (j + i + 1);
      for (int i = 0; i < 64; ++i) out[i * 32 + threadIdx.x] = sums[i];)")["local_load_bytes"] == 0);
  }

  TEST_CASE("an array stays in registers if a long lambda uses it in several calls") {
    CHECK(launchOf(R"(
      float sums[128] = {};
      auto addRow = [&](int row) {
        #pragma unroll
        for (int i = 0; i < 128; ++i) sums[i] = sums[i] * in[row] + in[row + i] * in[2 * row + i];
      };
      addRow(n), addRow(n / 2), addRow(n / 3);
      #pragma unroll
      for (int i = 0; i < 128; ++i) out[i * 32 + threadIdx.x] = sums[i];)")["local_load_bytes"] == 0);
  }

  TEST_CASE("neighbouring loads from shared memory are merged only if their rows are aligned") {
    const auto requestsWithRowsOf = [](const std::string& length) {
      return launchOf("__shared__ float tile[4][" + length + R"(];
        for (auto& row : tile) row[threadIdx.x] = in[threadIdx.x];
        __syncthreads();
        float sum = 0;
        for (int k = 0; k < 32; ++k) sum += tile[threadIdx.x / 8][k];
        out[threadIdx.x] = sum;)")["shared_load_requests"];
    };
    CHECK(requestsWithRowsOf("32") == 8);
    CHECK(requestsWithRowsOf("33") == 32);
  }
}
