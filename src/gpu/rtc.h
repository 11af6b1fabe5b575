// Compiling kernels while the program runs (NVRTC, hipRTC), and loading and launching the result.
// On NVIDIA, a program that includes this links with -lnvrtc; gpulab's own commands see to that.
#pragma once

#include <gpu/backend/rtc.h>
#include <gpu/check.h>

// The backend defines GPU_RTC(name) and GPU_RTC_CONSTANT(NAME), which add the vendor's prefix. It also has
// gpuRtcGetCodeSize, gpuRtcGetCode and the module functions, which differ by more than that.
using gpuRtcProgram = GPU_RTC(Program);
using gpuRtcResult = GPU_RTC(Result);
inline constexpr gpuRtcResult gpuRtcSuccess = GPU_RTC_CONSTANT(SUCCESS);
inline constexpr gpuRtcResult gpuRtcErrorCompilation = GPU_RTC_CONSTANT(ERROR_COMPILATION);

inline const char* gpuRtcGetErrorString(gpuRtcResult result) { return GPU_RTC(GetErrorString)(result); }

// Messages call the source by `name`. It may #include the headers by their names.
inline gpuRtcResult gpuRtcCreateProgram(gpuRtcProgram* program, const char* source, const char* name,
                                        int headerCount = 0, const char* const* headers = nullptr,
                                        const char* const* headerNames = nullptr) {
  return GPU_RTC(CreateProgram)(program, source, name, headerCount, const_cast<const char**>(headers),
                                const_cast<const char**>(headerNames));
}
inline gpuRtcResult gpuRtcDestroyProgram(gpuRtcProgram* program) { return GPU_RTC(DestroyProgram)(program); }

// With no options, the code suits the current device. Of the options, only -D and -I are portable.
inline gpuRtcResult gpuRtcCompileProgram(gpuRtcProgram program, int optionCount = 0,
                                         const char* const* options = nullptr) {
  return GPU_RTC(CompileProgram)(program, optionCount, const_cast<const char**>(options));
}

// The compiler's messages. ROCm may not end them with a zero, so give the buffer one more byte, set to zero.
inline gpuRtcResult gpuRtcGetProgramLogSize(gpuRtcProgram program, size_t* bytes) {
  return GPU_RTC(GetProgramLogSize)(program, bytes);
}
inline gpuRtcResult gpuRtcGetProgramLog(gpuRtcProgram program, char* log) {
  return GPU_RTC(GetProgramLog)(program, log);
}

// For a kernel that is not extern "C": add "sum<float>" before compiling, and afterwards ask for its name in the code.
inline gpuRtcResult gpuRtcAddNameExpression(gpuRtcProgram program, const char* expression) {
  return GPU_RTC(AddNameExpression)(program, expression);
}
inline gpuRtcResult gpuRtcGetLoweredName(gpuRtcProgram program, const char* expression, const char** name) {
  return GPU_RTC(GetLoweredName)(program, expression, name);
}

#undef GPU_RTC
#undef GPU_RTC_CONSTANT

namespace gpu {

// So that GPU_CHECK takes the compiler's results too.
inline void check(gpuRtcResult result, const char* call, const char* file, int line) {
  if (result == gpuRtcSuccess) return;
  fprintf(stderr, "%s:%d: %s failed with %s\n", file, line, call, gpuRtcGetErrorString(result));
  exit(EXIT_FAILURE);
}

}  // namespace gpu
