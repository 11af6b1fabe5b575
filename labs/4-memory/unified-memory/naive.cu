// The solution without its prefetches, so that every page moves on a fault.
#include <gpu/gpu.h>

#define gpuMemPrefetchAsync(pointer, bytes, device) ((void)(pointer), (void)(bytes), (void)(device), gpuSuccess)
#include "solution.cu"
