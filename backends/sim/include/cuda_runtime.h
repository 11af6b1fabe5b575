// The simulator's CUDA runtime. As with nvcc, every .cu file includes it implicitly.
#ifndef __CUDA_RUNTIME_H__
#define __CUDA_RUNTIME_H__

#include "gpulab_sim/language.h"
// The host API builds on the language.
#include "gpulab_sim/runtime_api.h"
#include "gpulab_sim/runtime_overloads.h"

#ifdef CUDA_API_PER_THREAD_DEFAULT_STREAM
__attribute__((constructor(102))) static void gpulabSimChooseStreams() { gpulabSimUsePerThreadStreams(); }
#endif

#if defined(__CUDA__) && !defined(__CUDA_ARCH__)
// The linker marks where the host's copies of managed and device variables lie.
extern "C" {
__attribute__((visibility("hidden"), weak)) extern char __start_gpulab_managed[], __stop_gpulab_managed[];
__attribute__((visibility("hidden"), weak)) extern char __start_gpulab_device[], __stop_gpulab_device[];
void gpulabSimVariableSections(char* managedBegin, char* managedEnd, char* deviceBegin, char* deviceEnd);
}

// Runs before the variables are registered.
__attribute__((constructor(101), nodebug)) static void gpulabSimFindVariables() {
  gpulabSimVariableSections(__start_gpulab_managed, __stop_gpulab_managed, __start_gpulab_device, __stop_gpulab_device);
}
#endif

// The debugger steps into the user's functions, and not into the built-in ones above.
#ifdef GPULAB_DEBUGGING
#undef __forceinline__
#define __forceinline__ __inline__
#endif

#endif
