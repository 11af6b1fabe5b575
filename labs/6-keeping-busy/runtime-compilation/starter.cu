#include <gpu/gpu.h>
#include <gpu/rtc.h>

#include <string>
#include <vector>

#include "lab.h"

// The text of a kernel that sets y[i] to the formula's value for x[i].
std::string kernelSource(const std::string& formula) {
  // TODO: write the kernel as a string, with the formula pasted in. R"(...)" holds text of several lines.
  return "";
}

// The compiled code. If the source is wrong, this prints the compiler's messages and returns no code.
std::vector<char> compile(const std::string& source) {
  gpuRtcProgram program;
  GPU_CHECK(gpuRtcCreateProgram(&program, source.c_str(), "formula.cu"));
  std::vector<char> code;
  // TODO: compile the program. If that works, fetch its code; if not, print its log.
  GPU_CHECK(gpuRtcDestroyProgram(&program));
  return code;
}

bool tabulate(const char* formula, const float* x, float* y, int n) {
  std::vector<char> code = compile(kernelSource(formula));
  if (code.empty()) return false;

  // TODO: load the code as a module, and find the kernel in it.
  // TODO: launch the kernel, wait for it, and unload the module.
  return true;
}
