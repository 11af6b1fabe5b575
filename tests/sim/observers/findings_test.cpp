// What findings say, beyond their kind and line.
#include "sim/simulated_program.h"

TEST_SUITE_BEGIN("findings");

TEST_CASE("a million faulty threads give one finding, with the element, the thread and the allocation") {
  const SimulatedRun run = SimulatedProgram(R"(
    __global__ void add(const char* in, char* out) { int i = blockIdx.x * 1000 + threadIdx.x; out[i] = in[i] + in[i]; }
    int main() {
      char* data;
      cudaMalloc(&data, 1500);
      cudaMemset(data, 0, 1500);
      add<<<1002, 1000>>>(data, data);
      cudaFree(data);
    })")
                               .run();
  REQUIRE(run.findings.size() == 1);
  const auto& finding = run.findings[0];
  CHECK(finding["message"] == "a kernel reads in[1500], which lies past the end");
  CHECK(finding["count"] == 1000500);
  CHECK(finding["kernel"] == "add");
  CHECK(finding["block"] == nlohmann::json{1, 0, 0});
  CHECK(finding["thread"] == nlohmann::json{500, 0, 0});
  CHECK(finding["notes"][0] == "`in` is a device buffer of 1500 elements (1500 bytes), allocated at program.cu:5");
}

TEST_CASE("a launch ends with the block whose fault would stop a GPU") {
  const SimulatedRun run = SimulatedProgram(R"(
    __global__ void clear(float* out) { out[blockIdx.x * 1000 + threadIdx.x] = 0; }
    int main() {
      clear<<<100000, 1000>>>(nullptr);
      cudaDeviceSynchronize();
    })")
                               .run();
  REQUIRE(run.findings.size() == 1);
  CHECK(run.findings[0]["count"] == 1000);
}

TEST_CASE("one run reports each of several bugs, and names elements as the source does") {
  const SimulatedProgram program(R"(
    template <int Side> __global__ void transpose(float* out) {
      __shared__ float tile[Side][Side + 1];
      tile[threadIdx.y][threadIdx.x] = 1;
      out[threadIdx.y * Side + threadIdx.x] = tile[threadIdx.x][threadIdx.y];
    }
    __global__ void overrun(float* out) { out[threadIdx.x] = 0; }
    __global__ void unset(float* out) { float scale; if (scale > 0) *out = 1; }
    int main() {
      float *a, *b;
      cudaMalloc(&a, 256);
      cudaMalloc(&b, 256);
      overrun<<<1, 65>>>(a);
      transpose<8><<<1, dim3(8, 8)>>>(a);
      unset<<<1, 1>>>(b);
      unset<<<0, 1>>>(b);
      cudaFree(a);
    })");
  const SimulatedRun run = program.run();
  CHECK(run.kinds() == std::set<std::string>{"out-of-bounds", "race", "uninitialized", "invalid-launch"});
  CHECK(run.kinds("warning").empty());  // After an error, a leak is likely to be its effect.
  CHECK_CONTAINS(run.report, "two threads use tile[1][0] with no barrier between them");
  CHECK_CONTAINS(run.report, "thread (0, 1) writes it here");
  CHECK_CONTAINS(run.report, "thread (1, 0) reads it here");
  CHECK_CONTAINS(run.report, "`tile` is a shared array of 72 elements (288 bytes)");
  CHECK_CONTAINS(run.report, "transpose<8>");
  CHECK_CONTAINS(run.report, "`scale` is used before anything has been written to it");

  SUBCASE("without checks, only the faults remain") {
    CHECK(program.run({{"GPULAB_SIM_CHECKS", "0"}}).kinds() ==
          std::set<std::string>{"out-of-bounds", "invalid-launch"});
  }
  SUBCASE("without a report, they go to standard error and decide the exit status") {
    const SimulatedRun alone = program.run({{"GPULAB_SIM_REPORT", ""}});
    CHECK(alone.exit.status == 1);
    CHECK_CONTAINS(alone.errors, "error[race]: two threads use tile[1][0]");
    CHECK_CONTAINS(alone.errors, "program.cu:4: thread (0, 1) writes it here");
  }
  SUBCASE("a bad setting is refused with the choices") {
    const SimulatedRun refused = program.run({{"GPULAB_SIM_DEVICE", "h1000"}});
    CHECK(refused.exit.status == 2);
    CHECK_CONTAINS(refused.errors, "mi250x (64 lanes)");
  }
}

TEST_CASE("the step budget stops a loop that never repeats itself, and can be raised") {
  const SimulatedProgram program(R"(
    #include <cstdio>
    #include <cstdlib>
    __global__ void count(long long limit) {
      long long sum = 0;
      for (long long i = 0; i != limit; i += 2) sum += i;
      printf("%lld\n", sum);
    }
    int main(int, char** words) { count<<<3, 1>>>(std::atoll(words[1])); cudaDeviceSynchronize(); })");
  const SimulatedRun endless = program.run({{"GPULAB_SIM_MAX_STEPS", "3e6"}}, {"1"});
  CHECK(endless.linesOf("hang") == std::set{6});
  CHECK_CONTAINS(endless.report, "--max-steps");
  CHECK(program.run({{"GPULAB_SIM_MAX_STEPS", "1000"}}, {"100000"}).kinds() == std::set<std::string>{"hang"});
  const SimulatedRun honest = program.run({}, {"4000000"});
  CHECK(honest.findings.empty());
  CHECK(honest.output == "3999998000000\n3999998000000\n3999998000000\n");
}

TEST_CASE("code that assumes 32 lanes goes wrong with 64, and the finding says why") {
  const SimulatedProgram program(R"(
    #include <cstdio>
    __global__ void count() {
      int votes = __popc(__ballot_sync(0xffffffff, threadIdx.x >= 16));
      if (threadIdx.x == 32) printf("%d of %d\n", votes, warpSize);
    }
    int main() { count<<<1, 64>>>(); cudaDeviceSynchronize(); })");
  const SimulatedRun narrow = program.run();
  CHECK(narrow.output == "32 of 32\n");
  CHECK(narrow.findings.empty());
  const SimulatedRun wide = program.run({{"GPULAB_SIM_WARP_SIZE", "64"}});
  CHECK(wide.output == "16 of 64\n");
  CHECK(wide.linesOf("warp-mask") == std::set{4});
  CHECK_CONTAINS(wide.report, "assumes a warp of 32 lanes");
}

TEST_CASE("a real feature that the simulator lacks is unsupported, and a misspelling is the program's error") {
  const auto expectUnsupported = [](const std::string& source, const std::string& message) {
    const auto compiled = SimulatedProgram::compileOnly(source);
    CHECK(compiled.exit.value_or(gpulab::Exit()).status == 3);
    CHECK_CONTAINS(compiled.errors, "program.cu:2:");
    CHECK_CONTAINS(compiled.errors, "unsupported: the simulator does not have " + message);
  };
  expectUnsupported("\n#include <cudnn.h>", "the header <cudnn.h>");
  expectUnsupported("#include <cublas_v2.h>\nint main() { cublasSgbmv(); }", "`cublasSgbmv`");
  expectUnsupported("\nint main() { return cudaDeviceProp().luidDeviceNodeMask; }", "`luidDeviceNodeMask`");
  expectUnsupported("\nint main() { cudaIpcCloseMemHandle(nullptr); }", "`cudaIpcCloseMemHandle`");
  expectUnsupported("template <class T> __global__ void child(T) {}\n__global__ void parent() { child<<<1, 1>>>(1); }",
                    "this form of launch from device code");
  expectUnsupported("\n__global__ void parent() { cudaDeviceSynchronize(); }", "cudaDeviceSynchronize in device code");
  expectUnsupported("\ntexture<float, 2> image;", "`texture`");

  expectUnsupported("struct Cell { int value = 0; };\n__global__ void kernel() { __shared__ Cell cells[4], more; }",
                    "shared variables with");

  const auto misspelt = SimulatedProgram::compileOnly("int main() { cudaDeviceSynchronise(); }");
  CHECK(misspelt.exit.value_or(gpulab::Exit()).status == 1);
  CHECK_CONTAINS(misspelt.errors, "did you mean 'cudaDeviceSynchronize'");
  CHECK(SimulatedProgram::compileOnly("int main() { return cudaDeviceProp().cores; }")
            .exit.value_or(gpulab::Exit())
            .status == 1);
  const auto notIncluded = SimulatedProgram::compileOnly("int main() { cublasHandle_t handle; }");
  CHECK(notIncluded.exit.value_or(gpulab::Exit()).status == 1);
}

TEST_SUITE_END();
