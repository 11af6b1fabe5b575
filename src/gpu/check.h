#pragma once

#include <gpu/runtime.h>
#include <stdio.h>
#include <stdlib.h>

// Ends the program if a runtime call fails, and says where, which call and which error.
#define GPU_CHECK(...) ::gpu::check((__VA_ARGS__), #__VA_ARGS__, __FILE__, __LINE__)

namespace gpu {

inline void check(gpuError_t error, const char* call, const char* file, int line) {
  if (error == gpuSuccess) return;
  fprintf(stderr, "%s:%d: %s failed with %s: %s\n", file, line, call, gpuGetErrorName(error), gpuGetErrorString(error));
  exit(EXIT_FAILURE);
}

}  // namespace gpu
