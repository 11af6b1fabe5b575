// Stands in front of the C library's file functions, which a program may give a pinned buffer that is partly guarded.
#include <dlfcn.h>
#include <sys/types.h>

#include "host/page_guard.h"

namespace {

using gpulab::sim::PageGuard;

template <class Function>
Function* inCLibrary(Function* /*ours*/, const char* name) {
  return reinterpret_cast<Function*>(dlsym(RTLD_NEXT, name));
}

}  // namespace

// The assembler names keep these apart from the inline wrappers in the C library's headers.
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
  return original(buffer, size, count, stream);
}
