// Copies from global to shared memory that go on while the thread computes, and pass through no register. A device
// that has no such copies makes ordinary ones, at once. After a wait a thread may read what it copied itself; what
// other threads copied also needs a barrier.
#pragma once

#include <gpu/runtime.h>
// The backend's primitives need the runtime first.
#include <gpu/backend/async_copy.h>

// Starts a copy. Both addresses are multiples of `bytes`. Unless `inside`, it reads nothing and writes zeros.
template <int bytes>
__device__ __forceinline__ void gpuCopyAsync(void* shared, const void* global, bool inside = true) {
  static_assert(bytes == 4 || bytes == 8 || bytes == 16, "an asynchronous copy moves 4, 8 or 16 bytes");
  gpu::backend::startCopy<bytes>(shared, global, inside);
}

// Makes a group, which may be empty, of the copies that this thread has started since its last group.
__device__ __forceinline__ void gpuCommitCopies() { gpu::backend::commitCopies(); }

// Waits for this thread's groups, except the newest `pending` of them.
template <int pending = 0>
__device__ __forceinline__ void gpuWaitForCopies() {
  gpu::backend::waitForCopies<pending>();
}
