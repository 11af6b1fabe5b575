// Kernels that a program compiles and loads while it runs.
#include "sim/simulated_program.h"

namespace {

// The first argument chooses what goes wrong.
const SimulatedProgram& loader() {
  static const SimulatedProgram program(R"cuda(#include <gpu/gpu.h>
#include <gpu/rtc.h>
#include <string>
int main(int, char** words) {
  std::string fault = words[1];
  const char* source = "extern \"C\" __global__ void fill(int* values) {\n  values[threadIdx.x] = 1;\n}";
  gpuRtcProgram program;
  GPU_CHECK(gpuRtcCreateProgram(&program, source, "../up/fill.cu"));
  GPU_CHECK(gpuRtcCompileProgram(program));
  size_t bytes;
  GPU_CHECK(gpuRtcGetCodeSize(program, &bytes));
  std::string code(bytes, 0);
  GPU_CHECK(gpuRtcGetCode(program, code.data()));
  gpuModule_t module;
  gpuFunction_t kernel;
  GPU_CHECK(gpuModuleLoadData(&module, fault == "source" ? source : code.data()));
  GPU_CHECK(gpuModuleGetFunction(&kernel, module, fault == "name" ? "full" : "fill"));
  if (fault == "unloaded") GPU_CHECK(gpuModuleUnload(module));
  gpu::Buffer<int> values(8);
  int* pointer = values.data();
  void* arguments[] = {&pointer};
  GPU_CHECK(gpuModuleLaunchKernel(kernel, 1, fault == "overrun" ? 9 : 8, arguments));
  GPU_CHECK(gpuDeviceSynchronize());
})cuda");
  return program;
}

}  // namespace

TEST_SUITE_BEGIN("runtime");

TEST_CASE("a kernel that is compiled at run time is checked and counted, by its own lines") {
  const gpulab::ScratchFolder temporary;
  const SimulatedRun run = loader().run({{"GPULAB_SIM_COUNTERS", "1"}, {"TMPDIR", temporary.path()}}, {"overrun"});
  REQUIRE(run.linesOf("out-of-bounds") == std::set{2});
  const auto file = run.findings[0]["locations"][0]["file"].get<std::string>();
  CHECK((file.starts_with("rtc-") && file.ends_with("/up/fill.cu")));
  CHECK_CONTAINS(run.report, R"({"source":{"file":")" + file);
  REQUIRE(run.launches.size() == 1);
  CHECK(run.launches[0]["from_module"] == true);
  CHECK(run.launches[0]["global_store_requests"] == 1);
  CHECK(std::filesystem::is_empty(temporary.path()));
}

TEST_CASE("a wrong use of a module is found at its call") {
  CHECK(loader().run({}, {"source"}).linesOf("invalid-call") == std::set{16});
  CHECK(loader().run({}, {"name"}).linesOf("invalid-call") == std::set{17});
  CHECK(loader().run({}, {"unloaded"}).linesOf("invalid-call") == std::set{22});
}

TEST_CASE("a compiler that cannot run is not the program's fault") {
  const SimulatedRun run = loader().run({{"TMPDIR", "/nonexistent"}}, {"none"});
  CHECK(run.linesOf("unsupported") == std::set{9});
  CHECK_CONTAINS(run.report, "set TMPDIR");
}

TEST_SUITE_END();
