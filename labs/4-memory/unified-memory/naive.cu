// The solution without its prefetches, so that every page moves on a fault.
#include <gpu/gpu.h>

// NOLINTNEXTLINE(readability-identifier-naming): it stands in for the function.
#define gpuMemPrefetchAsync(pointer, bytes, device) ((void)(pointer), (void)(bytes), (void)(device), gpuSuccess)
#include "solution.cu"
