// The simulator's CUDA runtime. As with nvcc, every .cu file includes it without asking.
#ifndef __CUDA_RUNTIME_H__
#define __CUDA_RUNTIME_H__

#include "gpulab_sim/language.h"
// The host API builds on the language.
#include "gpulab_sim/runtime_api.h"
#include "gpulab_sim/runtime_overloads.h"

#if defined(__CUDA__) && !defined(__CUDA_ARCH__)
// Ends this file's managed variables on a page boundary, so that guarding them guards nothing else.
asm(".pushsection gpulab_managed, \"aw\"\n.subsection 1\n.balign 4096\n.popsection");

extern "C" {
extern char __start_gpulab_managed[] __attribute__((visibility("hidden"), weak));
extern char __stop_gpulab_managed[] __attribute__((visibility("hidden"), weak));
void gpulabSimManagedSection(const char* begin, const char* end);
}

// Runs before the variables are registered.
__attribute__((constructor(101), nodebug)) static void gpulabSimFindManagedVariables() {
  gpulabSimManagedSection(__start_gpulab_managed, __stop_gpulab_managed);
}
#endif

#endif
