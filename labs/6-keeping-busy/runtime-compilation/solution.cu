#include <gpu/gpu.h>
#include <gpu/rtc.h>

#include <string>
#include <vector>

#include "lab.h"

constexpr int blockSize = 256;

// The text of a kernel that sets y[i] to the formula's value for x[i]. Its name stays as written, being extern "C".
std::string kernelSource(const std::string& formula) {
  return "__device__ float formula(float x) { return " + formula + "; }" + R"(

extern "C" __global__ void tabulateKernel(const float* x, float* y, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) y[i] = formula(x[i]);
})";
}

// The compiled code. If the source is wrong, this prints the compiler's messages and returns no code.
std::vector<char> compile(const std::string& source) {
  gpuRtcProgram program;
  GPU_CHECK(gpuRtcCreateProgram(&program, source.c_str(), "formula.cu"));
  std::vector<char> code;
  size_t bytes;
  if (gpuRtcCompileProgram(program) == gpuRtcSuccess) {
    GPU_CHECK(gpuRtcGetCodeSize(program, &bytes));
    code.resize(bytes);
    GPU_CHECK(gpuRtcGetCode(program, code.data()));
  } else {
    GPU_CHECK(gpuRtcGetProgramLogSize(program, &bytes));
    std::string log(bytes, '\0');
    GPU_CHECK(gpuRtcGetProgramLog(program, log.data()));
    puts(log.c_str());
  }
  GPU_CHECK(gpuRtcDestroyProgram(&program));
  return code;
}

bool tabulate(const char* formula, const float* x, float* y, int n) {
  std::vector<char> code = compile(kernelSource(formula));
  if (code.empty()) return false;

  gpuModule_t module;
  gpuFunction_t kernel;
  GPU_CHECK(gpuModuleLoadData(&module, code.data()));  // On NVIDIA, the driver now turns the PTX into machine code.
  GPU_CHECK(gpuModuleGetFunction(&kernel, module, "tabulateKernel"));

  void* arguments[] = {&x, &y, &n};  // The address of each argument, even of those that are pointers.
  GPU_CHECK(gpuModuleLaunchKernel(kernel, (n + blockSize - 1) / blockSize, blockSize, arguments));
  GPU_CHECK(gpuDeviceSynchronize());
  GPU_CHECK(gpuModuleUnload(module));
  return true;
}
