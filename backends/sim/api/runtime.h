// The state behind the host API, and what all its functions share.
#pragma once

#include <mutex>
#include <unordered_map>

#include "api/device_link.h"
#include "api/handles.h"
#include "gpulab_sim/driver_api.h"
#include "gpulab_sim/runtime_api.h"
#include "host/call_stack.h"
#include "host/host.h"

namespace gpulab::sim {

inline Address addressOf(const void* pointer) { return reinterpret_cast<Address>(pointer); }

class Runtime {
 public:
  // Never destroyed, since programs free memory from their static destructors.
  static Runtime& instance();

  // Reports an error at the line of the call in progress, and makes that call return `code`.
  [[noreturn]] void fail(cudaError_t code, FindingKind kind, Phrase message, Phrase help);
  void warn(FindingKind kind, Phrase message, Phrase help, Evidence needs = Evidence::none);
  [[noreturn]] void dieOfUnsupported(const Phrase& feature);
  [[nodiscard]] cudaError_t stickyError(int number = currentDevice) const {
    return static_cast<cudaError_t>(device.state().stickyErrors[number]);
  }
  void throwIfDeviceFailed(int number = currentDevice) const {
    require(stickyError(number) == cudaSuccess, stickyError(number));
  }
  void requireDevice(int number) const { require(number >= 0 && number < deviceCount, cudaErrorInvalidDevice); }
  DeviceContext& context() { return contexts[currentDevice]; }

  template <class Handle, class Object>
  Object& lookUp(HandleTable<Handle, Object>& table, Handle handle, std::string_view noun) {
    Object* object = table.find(handle);
    if (object == nullptr) failOnBadHandle(noun);
    return *object;
  }

  // These are in stream_order.cpp.
  Stream& stream(cudaStream_t handle);
  // What the stream's next work must wait for, including what the default stream implies.
  Frontier frontierOf(Stream& stream);
  // All that has been queued in the streams of a device.
  Frontier frontierOfDevice(int number);
  bool isDone(const Frontier& frontier);
  // Checks work that goes into a graph.
  Work checked(Work work);
  operation::Enqueue::Result enqueue(const operation::Enqueue& request);
  // Adds the work to the stream, or to the graph that is being captured from it.
  operation::Enqueue::Result submit(Stream& stream, Work work);
  void wait(const Frontier& frontier, int deviceNumber);
  void synchronize(Stream& stream);
  void synchronizeDevice();
  void forbidDuringCapture(const Progress& progress);
  // For a call that is unsafe. A capture allows it if it is relaxed, or is local to another thread.
  void forbidDuringAnyCapture();
  // Starts a thread that runs the queue if the host stops making API calls, since it may be spinning on a flag.
  void watchForSilentWait();

  // Prints one line, the first time that it is called.
  void sayThatTimesAreEstimates();
  // Warns if only launches lie between this reading of a clock and the last one.
  void noteClockRead();
  void stopTimingLaunch() {
    timedLaunch.reset();
    mayTimeLaunch = false;
  }
  // Tells the device what the host's own code has done since the last call.
  void reportHostActivity();
  void reportIgnoredFailures();

  std::recursive_mutex mutex;
  Host host;
  DeviceLink device{host};
  const DeviceProfile& profile = deviceProfiles()[device(operation::Query{}).profile];

  const bool estimatesTimes = device(operation::Query{}).estimatesTimes;
  const int deviceCount = device(operation::Query{}).deviceCount;

  std::array<DeviceContext, mostDevices> contexts;
  static thread_local int currentDevice;
  bool hasPerThreadDefaultStreams = false;
  int streamCount = 0;
  std::uint64_t graphLaunchCount = 0;
  std::uint64_t instantiatedNodeCount = 0;
  std::unordered_map<const void*, RegisteredKernel> kernels;  // By the host's stub, or by a module's CUfunction.
  HandleTable<cudaStream_t, Stream> streams;
  HandleTable<cudaEvent_t, Event> events;
  HandleTable<cudaGraph_t, Graph> graphs;
  HandleTable<cudaGraphExec_t, Graph> executableGraphs;
  HandleTable<cudaArray_t, TextureArray> arrays;
  HandleTable<CUmodule, ModuleId> modules;
  HandleTable<CUfunction, CUmodule> moduleFunctions;
  HandleTable<cudaMemPool_t, MemoryPool> pools;

  static thread_local cudaError_t lastError;
  // The calls that have failed with no finding since the program last asked for the last error.
  std::vector<std::pair<cudaError_t, Place>> unseenFailures;
  // The first launch since a clock was read, unless the host has since waited, copied or recorded an event.
  std::optional<Place> timedLaunch;
  bool mayTimeLaunch = false;
  std::uint64_t callCount = 0;
  bool isInCall = false;
  bool isExiting = false;

 private:
  Runtime();
  [[noreturn]] void failOnBadHandle(std::string_view noun);

  bool isWatching_ = false;
  std::atomic<bool> hasMentionedEstimates_ = false;
};

// Whether a function goes on working once a kernel has faulted.
enum class AfterFault : std::uint8_t { fails, works };

// Runs the body of an API function under the runtime's lock, and turns an ApiError into its result.
cudaError_t runApiCall(const std::function<void(Runtime&)>& body, AfterFault afterFault = AfterFault::fails);

}  // namespace gpulab::sim
