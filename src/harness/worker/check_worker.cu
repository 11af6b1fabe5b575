// The main that a student's file is linked to for a check. It has no kernel, so one object serves every GPU.
#include <cstdlib>

#include "harness/worker/serve.h"

namespace gpulab::harness {
namespace {

// Returns the start of the first guard zone.
char* copyIn(const Argument& argument, const char* from) {
  char* copy = nullptr;
  if (argument.isPlacedByJudge) {
    copy = reinterpret_cast<char*>(argument.deviceAddress);
  } else if (argument.place == Place::host) {
    copy = static_cast<char*>(std::malloc(argument.guardedBytes()));
    if (copy == nullptr) replyWithError("making the inputs failed", "malloc", "out of memory");
    std::memcpy(copy, from, argument.guardedBytes());
  } else if (argument.place == Place::pinned) {
    require(gpuMallocHost(&copy, argument.guardedBytes()), "making the inputs failed");
    std::memcpy(copy, from, argument.guardedBytes());
  } else if (argument.guardedBytes() > 0) {
    require(gpuMalloc(&copy, argument.guardedBytes()), "making the inputs failed");
    require(gpuMemcpy(copy, from, argument.guardedBytes(), gpuMemcpyHostToDevice), "making the inputs failed");
  }
  return copy;
}

void copyBackFromDevice(const Argument& argument, char* copy, char* to) {
  if (copy == nullptr || argument.isPlacedByJudge) return;
  require(gpuMemcpy(to, copy, argument.guardedBytes(), gpuMemcpyDeviceToHost),
          "an argument could not be read back; did the function free it?");
  require(gpuFree(copy), "an argument could not be freed");
}

// The simulator reports an unset value only when host code uses it, and the judge is about to.
void useResult(const char* result, size_t bytes) {
  const auto* words = reinterpret_cast<const volatile unsigned*>(result);
  unsigned sum = 0;
  for (size_t i = 0; i < bytes / sizeof sum; ++i) sum += words[i];
  static_cast<void>(sum);
}

Reply call(const Request& request, char* shared) {
  const Argument* arguments = request.arguments;
  char* copies[maxArguments] = {};
  char* pointers[maxArguments] = {};
  void* values[maxArguments] = {};
  for (unsigned i = 0; i < request.argumentCount; ++i) {
    if (arguments[i].place == Place::value) {
      values[i] = shared + arguments[i].offset;
    } else {
      copies[i] = copyIn(arguments[i], shared + arguments[i].offset);
      pointers[i] = copies[i] + arguments[i].guardBytes;
      values[i] = &pointers[i];
    }
  }
  // A copy from pageable memory may return before the data arrives, and the function may use non-blocking streams.
  require(gpuDeviceSynchronize(), "making the inputs failed");

  findEntry(request.function).call(values, shared + request.resultOffset);

  // Results in host memory must be ready when the function returns, so copy them before waiting for the device.
  for (unsigned i = 0; i < request.argumentCount; ++i) {
    if (!arguments[i].isOnHost()) continue;
    if (arguments[i].role == Role::output || arguments[i].role == Role::inPlace)
      useResult(pointers[i], arguments[i].bytes);
    std::memcpy(shared + arguments[i].offset, copies[i], arguments[i].guardedBytes());
  }
  useResult(shared + request.resultOffset, request.resultBytes);
  finishWork();
  for (unsigned i = 0; i < request.argumentCount; ++i) {
    if (arguments[i].place == Place::host) std::free(copies[i]);
    if (arguments[i].place == Place::pinned) require(gpuFreeHost(copies[i]), "an argument could not be freed");
    if (arguments[i].place == Place::device) copyBackFromDevice(arguments[i], copies[i], shared + arguments[i].offset);
  }
  Reply reply{};
  std::memcpy(reply.addresses, pointers, sizeof pointers);
  return reply;
}

}  // namespace
}  // namespace gpulab::harness

int workerMain() { return gpulab::harness::serve(gpulab::harness::call); }
