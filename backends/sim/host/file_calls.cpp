// Interposes read, write, fread and fwrite. A program may pass them a pinned buffer with protected pages, and the
// system call would then fail with EFAULT. Writing unset bytes to a file counts as using them.
#include <dlfcn.h>
#include <sys/types.h>

#include "host/page_guard.h"
#include "host/unset_reads.h"

namespace {

using gpulab::sim::PageGuard;

template <class Function>
Function* inCLibrary(Function* /*ours*/, const char* name) {
  return reinterpret_cast<Function*>(dlsym(RTLD_NEXT, name));
}

}  // namespace

// The asm labels give these functions the C library's symbols without clashing with the inline wrappers in its headers.
#pragma GCC visibility push(default)
ssize_t guardedRead(int file, void* buffer, size_t bytes) asm("read");
ssize_t guardedWrite(int file, const void* buffer, size_t bytes) asm("write");
size_t guardedStreamRead(void* buffer, size_t size, size_t count, void* stream) asm("fread");
size_t guardedStreamWrite(const void* buffer, size_t size, size_t count, void* stream) asm("fwrite");
#pragma GCC visibility pop

ssize_t guardedRead(int file, void* buffer, size_t bytes) {
  static auto* const original = inCLibrary(guardedRead, "read");
  PageGuard::touchBeforeSystemCall(buffer, bytes, true);
  return original(file, buffer, bytes);
}

ssize_t guardedWrite(int file, const void* buffer, size_t bytes) {
  static auto* const original = inCLibrary(guardedWrite, "write");
  PageGuard::touchBeforeSystemCall(buffer, bytes, false);
  gpulab::sim::unset_reads::noteUse(buffer, bytes);
  return original(file, buffer, bytes);
}

size_t guardedStreamRead(void* buffer, size_t size, size_t count, void* stream) {
  static auto* const original = inCLibrary(guardedStreamRead, "fread");
  PageGuard::touchBeforeSystemCall(buffer, size * count, true);
  return original(buffer, size, count, stream);
}

size_t guardedStreamWrite(const void* buffer, size_t size, size_t count, void* stream) {
  static auto* const original = inCLibrary(guardedStreamWrite, "fwrite");
  PageGuard::touchBeforeSystemCall(buffer, size * count, false);
  gpulab::sim::unset_reads::noteUse(buffer, size * count);
  return original(buffer, size, count, stream);
}
