#include <gpu/gpu.h>
#include <gpu/rtc.h>

#include <string>

#include "lab.h"

// The source never changes: the formula comes in as a macro, and the block size as a template's argument.
constexpr const char* source = R"(
template <int threads>
__global__ void apply(int count, const float* in, float* out) {
  for (int at = blockIdx.x * threads + threadIdx.x; at < count; at += gridDim.x * threads) {
    float x = in[at];
    out[at] = FORMULA;
  }
})";

bool tabulate(const char* formula, const float* x, float* y, int n) {
  gpuRtcProgram program;
  GPU_CHECK(gpuRtcCreateProgram(&program, source, "apply.cu"));
  GPU_CHECK(gpuRtcAddNameExpression(program, "apply<128>"));
  std::string macro = std::string("-DFORMULA=") + formula;
  const char* option = macro.c_str();
  bool compiled = gpuRtcCompileProgram(program, 1, &option) == gpuRtcSuccess;

  size_t bytes;
  GPU_CHECK((compiled ? gpuRtcGetCodeSize : gpuRtcGetProgramLogSize)(program, &bytes));
  std::string output(bytes, '\0');
  GPU_CHECK((compiled ? gpuRtcGetCode : gpuRtcGetProgramLog)(program, output.data()));
  if (compiled) {
    const char* name;
    gpuModule_t module;
    gpuFunction_t apply;
    GPU_CHECK(gpuRtcGetLoweredName(program, "apply<128>", &name));
    GPU_CHECK(gpuModuleLoadData(&module, output.data()));
    GPU_CHECK(gpuModuleGetFunction(&apply, module, name));
    void* arguments[] = {&n, &x, &y};
    GPU_CHECK(gpuModuleLaunchKernel(apply, 16, 128, arguments));
    GPU_CHECK(gpuDeviceSynchronize());
    GPU_CHECK(gpuModuleUnload(module));
  } else {
    printf("%s\n", output.c_str());
  }
  GPU_CHECK(gpuRtcDestroyProgram(&program));
  return compiled;
}
