// The checked build and the counted one must be the same program.
#include "sim/simulated_program.h"

TEST_SUITE_BEGIN("driver");

TEST_CASE("no macro or built-in tells a kernel that it is being optimised") {
  const SimulatedRun run = SimulatedProgram(R"(
      __device__ inline int isKnown(int value) { return __builtin_constant_p(value); }
      __device__ inline int sizeKnown(char* bytes) { return __builtin_object_size(bytes, 0) != size_t(-1); }
      __global__ void tell(int* out) {
        char bytes[4];
        bool isOptimised = isKnown(3) || sizeKnown(bytes);
      #if defined(__OPTIMIZE__) || !defined(__NO_INLINE__)
        isOptimised = true;
      #endif
        if (!isOptimised) out[threadIdx.x] = 1;
      }
      int main() { int* out; cudaMalloc(&out, 128); tell<<<1, 32>>>(out); cudaFree(out); })",
                                            {"--counters"})
                               .run({{"GPULAB_SIM_COUNTERS", "1"}});
  CHECK(run.launches.at(0)["bytes_written"] == 128);
  CHECK(run.launches.at(0)["global_store_bytes"] == 128);
}

TEST_CASE("inline assembly cannot give a kernel its figures") {
  const SimulatedRun run = SimulatedProgram(R"cu(
      __global__ void forge() { asm volatile("// gpulab registers _Z5forgev 1 0 0\n// ptxas _Z5forgev 1 0 0\n"); }
      int main() { forge<<<1, 1>>>(); cudaDeviceSynchronize(); })cu",
                                            {"--counters"})
                               .run({{"GPULAB_SIM_COUNTERS", "1"}});
  CHECK(!run.launches.at(0).contains("ptxas"));
  CHECK(run.launches.at(0)["occupancy"]["registers_from"] == "estimate");
}

TEST_CASE("a finding keeps a file name that is not UTF-8") {
  gpulab::ScratchFolder folder;
  const gpulab::Path file = folder.path() / "\xd7\xf7\xd2\xb5.cu";
  gpulab::writeFile(file,
                    "__global__ void store(int* out) { *out = 1; }\nint main() { store<<<1, 1>>>(nullptr); "
                    "cudaDeviceSynchronize(); }");
  const SimulatedRun run = SimulatedProgram(std::vector{file}).run();
  REQUIRE(run.findings.size() == 1);
  CHECK(run.findings[0]["locations"][0]["line"] == 1);
}

TEST_SUITE_END();
