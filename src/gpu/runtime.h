// The host API: CUDA's names with the prefix gpu. names.inc lists them.
#pragma once

#if !__has_include(<gpu/backend/runtime.h>)
#error "No GPU backend is chosen: add the include folder of one (cuda, hip or sim) with -I. See docs/layer.md."
#endif
#include <gpu/backend/runtime.h>

// It is 0 while a kernel is compiled for a GPU with no texture units. On the host, ask gpuDeviceProp::textureSupport.
#ifndef GPU_HAS_TEXTURES
#define GPU_HAS_TEXTURES 1
#endif

inline gpuError_t gpuGraphInstantiate(gpuGraphExec_t* executable, gpuGraph_t graph, unsigned long long flags = 0) {
  return gpuGraphInstantiateWithFlags(executable, graph, flags);
}
