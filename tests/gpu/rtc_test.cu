#include <gpu/rtc.h>

#include <string>

#include "suite.h"

#define RTC_OK(...) REQUIRE((__VA_ARGS__) == gpuRtcSuccess)

TEST_CASE("a template is compiled at run time, with a header and a macro, and launched") {
  const char* source = R"(
    #include "twice.h"
    template <typename T>
    __global__ void fill(T* values, T first) {
      extern __shared__ int staged[];
      staged[threadIdx.x] = twice(threadIdx.x) + OFFSET;
      __syncthreads();
      values[blockIdx.y * blockDim.x + threadIdx.x] = first + staged[blockDim.x - 1 - threadIdx.x];
    })";
  const char* header = "__device__ int twice(int x) { return 2 * x; }";
  const char* headerName = "twice.h";
  const char* option = "-DOFFSET=100";
  gpuRtcProgram program;
  RTC_OK(gpuRtcCreateProgram(&program, source, "fill.cu", 1, &header, &headerName));
  RTC_OK(gpuRtcAddNameExpression(program, "fill<int>"));
  GPU_CHECK(gpuRtcCompileProgram(program, 1, &option));

  size_t bytes = 0;
  RTC_OK(gpuRtcGetCodeSize(program, &bytes));
  std::vector<char> code(bytes);
  RTC_OK(gpuRtcGetCode(program, code.data()));
  const char* name = nullptr;
  RTC_OK(gpuRtcGetLoweredName(program, "fill<int>", &name));
  gpuModule_t module;
  gpuFunction_t kernel;
  OK(gpuModuleLoadData(&module, code.data()));
  OK(gpuModuleGetFunction(&kernel, module, name));
  RTC_OK(gpuRtcDestroyProgram(&program));

  gpu::Buffer<int> values(6);
  int* pointer = values.data();
  int first = 7;
  void* arguments[] = {&pointer, &first};
  OK(gpuModuleLaunchKernel(kernel, dim3(1, 2), 3, arguments, 3 * sizeof(int)));
  CHECK(toHost(values) == std::vector<int>{111, 109, 107, 111, 109, 107});
  OK(gpuModuleUnload(module));
}

TEST_CASE("wrong source gives a log that names its line") {
  gpuRtcProgram program;
  RTC_OK(gpuRtcCreateProgram(&program, "\n\n__global__ void broken() { misspelt(); }", "broken.cu"));
  gpuRtcResult result = gpuRtcCompileProgram(program);
  CHECK(result == gpuRtcErrorCompilation);
  CHECK(std::string(gpuRtcGetErrorString(result)).find("ERROR_COMPILATION") != std::string::npos);

  size_t bytes = 0;
  RTC_OK(gpuRtcGetProgramLogSize(program, &bytes));
  std::string log(bytes, '\0');
  RTC_OK(gpuRtcGetProgramLog(program, log.data()));
  CHECK(log.find("misspelt") != std::string::npos);
  CHECK((log.find("broken.cu:3") != std::string::npos || log.find("broken.cu(3)") != std::string::npos));
  RTC_OK(gpuRtcDestroyProgram(&program));
}
