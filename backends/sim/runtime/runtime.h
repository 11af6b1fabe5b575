// The state behind the host API, and what all its functions share.
#pragma once

#include <mutex>

#include "gpulab_sim/driver_api.h"
#include "gpulab_sim/runtime_api.h"
#include "runtime/handles.h"
#include "runtime/queue.h"
#include "runtime/registry.h"

namespace gpulab::sim {

// Thrown to return an error from an API function.
struct ApiError {
  cudaError_t code;
};

inline void require(bool condition, cudaError_t code = cudaErrorInvalidValue) {
  if (!condition) throw ApiError{code};
}

class Runtime {
 public:
  // Never destroyed, since programs free memory from their static destructors.
  static Runtime& instance();

  // Reports an error at the line of the call in progress, and returns `code` from it.
  [[noreturn]] void fail(cudaError_t code, FindingKind kind, std::string message, std::string help,
                         std::vector<Note> notes = {});
  // For a fault that would have killed the process.
  [[noreturn]] void die(const Finding& finding);
  void setStickyError(cudaError_t error);
  void throwIfDeviceFailed() const { require(stickyError == cudaSuccess, stickyError); }

  template <class Handle, class Object>
  Object& lookUp(HandleTable<Handle, Object>& table, Handle handle, std::string_view noun) {
    Object* object = table.find(handle);
    if (object == nullptr) failOnBadHandle(noun);
    return *object;
  }

  // streams.cpp
  Stream& stream(cudaStream_t handle);
  // What the stream's next work must wait for, with what the default stream implies.
  Frontier frontierOf(Stream& stream);
  void submit(Stream& stream, const Work& work);
  void synchronize(Stream& stream);
  void synchronizeDevice();
  void forbidDuringCapture(const Progress& progress);
  void forbidDuringAnyCapture();
  // Runs the queue from another thread if the host seems to wait for it without calling us.
  void watchForSilentWait();

  std::recursive_mutex mutex;
  Device device;
  Reporter reporter;
  Queue queue;
  Registry registry;

  Stream defaultStream;
  int streamCount = 0;
  std::uint64_t graphLaunchCount = 0;
  std::uint64_t instantiatedNodeCount = 0;
  HandleTable<cudaStream_t, Stream> streams;
  HandleTable<cudaEvent_t, Event> events;
  HandleTable<cudaGraph_t, Graph> graphs;
  HandleTable<cudaGraphExec_t, Graph> executableGraphs;
  HandleTable<cudaArray_t, TextureArray> arrays;
  HandleTable<CUmodule, const SourceUnit*> modules;
  HandleTable<CUfunction, CUmodule> moduleFunctions;
  Frontier destroyedStreams;  // Their work, which the default stream still waits for.

  cudaError_t stickyError = cudaSuccess;
  static thread_local cudaError_t lastError;
  std::uint64_t callCount = 0;
  bool isInCall = false;
  const Place* copyInProgress = nullptr;  // A fault now means that the host's side of it is too small.
  bool isExiting = false;

 private:
  Runtime(const Settings& settings, const char* reportPath);
  [[noreturn]] void failOnBadHandle(std::string_view noun);

  bool isWatching = false;
};

// Whether a function goes on working once a kernel has faulted.
enum class AfterFault : std::uint8_t { Fails, Works };

cudaError_t runApiCall(const std::function<void(Runtime&)>& body, AfterFault afterFault = AfterFault::Fails);

// host_faults.cpp
void catchHostFaults();
// leaks.cpp
void reportLeaks(Runtime& runtime);

}  // namespace gpulab::sim
