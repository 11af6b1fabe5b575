#pragma once

#include <stddef.h>

struct DeviceSummary {
  int major, minor;     // The compute capability, such as 8 and 9 for 8.9.
  int multiprocessors;  // SMs
  int warpSize;         // Threads in a warp.
  int maxThreadsPerBlock;
  int warpsPerMultiprocessor;   // The most warps that one SM holds at once.
  int residentThreads;          // The most threads that the whole GPU holds at once.
  size_t sharedBytesByDefault;  // The shared memory that any block may have,
  size_t sharedBytesAtMost;     // and the most that a kernel can get for a block by asking.
  double memoryGibibytes;       // Global memory, in units of 2^30 bytes.
  double gigabytesPerSecond;    // What its bus moves at two transfers a cycle, in units of 10^9 bytes.
};

// Describes device 0, whichever GPU that is.
DeviceSummary describeDevice();
