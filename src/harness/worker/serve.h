// The worker's side of the protocol.
#pragma once

#include <gpu/runtime.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <cstring>

#include "harness/protocol/protocol.h"
#include "harness/worker/entry.h"

// A worker is linked with --wrap=main, so it starts here. A main() that is left in the student's file never runs.
extern "C" int workerMain() asm("__wrap_main");

namespace gpulab::harness {

inline void sendReply(const Reply& reply) {
  std::fflush(nullptr);
  if (send(socketDescriptor, &reply, sizeof reply, MSG_NOSIGNAL) != sizeof reply) _exit(1);
}

[[noreturn]] inline void replyWithError(const char* what, const char* name, const char* explanation) {
  Reply reply{};
  std::snprintf(reply.error, sizeof reply.error, "%s: %s (%s)", what, name, explanation);
  sendReply(reply);
  _exit(0);
}

inline void require(gpuError_t error, const char* what) {
  if (error != gpuSuccess) replyWithError(what, gpuGetErrorName(error), gpuGetErrorString(error));
}

inline const Entry& findEntry(const char* name) {
  for (const Entry* entry = entries; entry->name != nullptr; ++entry) {
    if (std::strcmp(entry->name, name) == 0) return *entry;
  }
  replyWithError("the worker has no such function", name, "build gpulab again");
}

// Waits for the function's work, and reports the errors that it may have ignored.
inline void finishWork() {
  gpuError_t ignored = gpuGetLastError();
  require(gpuDeviceSynchronize(), "a kernel failed");
  require(ignored, "a launch or a runtime call failed");
}

// handle(request, sharedMemory) returns the Reply.
template <typename Handle>
int serve(Handle handle) {
  // Use line buffering, so that the output just before a crash is not lost.
  std::setvbuf(stdout, nullptr, _IOLBF, 0);
  require(gpuFree(nullptr), "the GPU could not be started");
  sendReply({});

  Request request;
  while (recv(socketDescriptor, &request, sizeof request, MSG_WAITALL) == sizeof request) {
    void* shared = mmap(nullptr, request.sharedBytes, PROT_READ | PROT_WRITE, MAP_SHARED, sharedMemoryDescriptor, 0);
    if (shared == MAP_FAILED) replyWithError("the worker could not map its inputs", "mmap", std::strerror(errno));
    Reply reply = handle(request, static_cast<char*>(shared));
    munmap(shared, request.sharedBytes);
    sendReply(reply);
  }
  return 0;
}

}  // namespace gpulab::harness
