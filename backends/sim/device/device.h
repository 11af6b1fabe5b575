// The simulated device, which stands for all of the GPUs. It reaches the program's process only through a HostPort.
#pragma once

#include "base/system/files.h"
#include "device/device_clock.h"
#include "device/modules.h"
#include "device/progress_line.h"
#include "device/queue.h"
#include "device/unwritten_results.h"
#include "observers/debugger/debug_link.h"
#include "observers/debugger/value_history.h"

namespace gpulab::sim {

struct DeviceSetup {
  Settings settings;
  Path folder;          // lib/gpulab/sim, for compiling at run time.
  Path program;         // The executable whose line tables give the host lines in findings.
  int reportFile = -1;  // Without one, findings go to standard error.
  bool isRemote = false;
};

// From the GPULAB_SIM_ variables. Throws std::runtime_error if one is wrong.
Settings settingsFromEnvironment();

const char* errorName(cudaError_t error);
const char* errorText(cudaError_t error);

class Device {
 public:
  Device(const DeviceSetup& setup, HostPort& port);

  // Throws ApiError or FatalError.
  template <class Operation>
  typename Operation::Result carryOut(const Operation& operation) {
    try {
      if constexpr (requires { operation.device; }) requireDevice(operation.device);
      return handle(operation);
    } catch (const UnsupportedPtx& problem) {
      dieOfLimit(phrase("the simulator cannot load {}", problem.feature), placeOf(operation));
    } catch (const std::bad_alloc&) {
      dieOutOfMemory(placeOf(operation));
    } catch (const std::length_error&) {
      dieOutOfMemory(placeOf(operation));
    }
  }

  [[nodiscard]] DeviceState state() const {
    return {stickyErrors,      queue.hostMaySpin(), clock ? clock->now() : 0,
            queue.waitCount(), queue.isBusy(),      reporter.errorCount()};
  }

  [[nodiscard]] bool hasAnyFailed() const { return stickyErrors != decltype(stickyErrors){}; }

  // judge_calls.cpp
  report::BeginCall::Result handle(const report::BeginCall& call);
  report::EndCall::Result handle(const report::EndCall& call);
  std::string handle(const report::ExplainValue& value);

  // Reports an error at the line of an API call, and makes that call return `code`.
  [[noreturn]] void fail(const Place& call, cudaError_t code, FindingKind kind, Phrase message, Phrase help,
                         std::vector<Note> notes = {});
  // The same for a finding whose first location is the call.
  [[noreturn]] void fail(cudaError_t code, Finding finding);
  // Reports a fault that the program cannot survive, and throws FatalError.
  [[noreturn]] void die(const Finding& finding);

  const Path folder;
  Gpu gpu;
  Origins origins;
  Repeats repeats{gpu, origins};
  HostLink host;
  Reporter reporter;
  ProgressLine progress;
  Modules modules;
  Queue queue;
  UnsetDeliveries unsetDeliveries;
  std::optional<DeviceClock> clock;             // Only if something asks for a time.
  std::array<int, mostDevices> stickyErrors{};  // Nothing runs on a device after one of its kernels has faulted.
  std::array<DeviceSet, mostDevices> peers{};   // Those to which each device has enabled peer access.
  bool isExiting = false;

 private:
  template <class Operation>
  static Place placeOf(const Operation& operation) {
    if constexpr (requires { operation.place; }) return operation.place;
    if constexpr (requires { operation.work; }) return operation.work.place;
    return {};
  }
  void requireDevice(int number) const {
    require(number >= 0 && number < gpu.settings.deviceCount, cudaErrorInvalidDevice);
  }
  void noteProgress(const PassProgress& pass);
  [[noreturn]] void dieOfLimit(Phrase message, const Place& place);
  [[noreturn]] void dieOutOfMemory(const Place& place);

  operation::Query::Result handle(const operation::Query& query);
  ModuleId handle(const operation::Load& load) { return modules.load(load); }
  operation::Enqueue::Result handle(const operation::Enqueue& enqueue);
  bool handle(const operation::Wait& wait);
  double handle(const operation::Time& time);
  Nothing handle(const operation::Range& range);
  Patch handle(const operation::Fetch& fetch) { return host.fetch(fetch.page); }
  Nothing handle(const operation::Report& fault);
  Nothing handle(const operation::Reset& reset);
  int handle(const operation::Finish& finish);

  // buffers.cpp
  operation::FindBuffer::Result handle(const operation::FindBuffer& find);
  operation::FindVariable::Result handle(const operation::FindVariable& find);
  Nothing handle(const operation::SetPeerAccess& set);
  Nothing handle(const operation::SharePool& share);
  Address handle(const operation::Allocate& allocate);
  Nothing handle(const operation::Free& free);
  Nothing handle(const operation::SetTexture& set);

  // launches.cpp, source_compiler.cpp, host_faults.cpp
  operation::FindKernel::Result handle(const operation::FindKernel& find);
  operation::Compile::Result handle(const operation::Compile& compile);
  operation::HostFault::Result handle(const operation::HostFault& fault);
  Nothing handle(const operation::HostAccesses& accesses);
  Nothing handle(const operation::UnsetRead& read);

  std::vector<std::pair<Address, std::uint64_t>> judgesArrays;  // Each one's address and id.
  std::map<std::size_t, DataType> judgesElementTypes;           // By size.
  std::optional<DebugLink> debugLink;
  std::optional<ValueHistory> valueHistory;
};

// Each kind of work has two functions. prepare() checks it and fills in its job when it is queued. perform() runs it.
void prepare(Device& device, Job& job, const KernelWork& kernel);
void perform(Device& device, Job& job, const KernelWork& kernel);
void prepare(Device& device, Job& job, const CopyWork& copy);
void perform(Device& device, Job& job, const CopyWork& copy);
void prepare(Device& device, Job& job, const FillWork& fill);
void perform(Device& device, Job& job, const FillWork& fill);
void prepare(Device& device, Job& job, const HostFunctionWork& function);
void perform(Device& device, Job& job, const HostFunctionWork& function);
void prepare(Device& device, Job& job, const LifetimeWork& lifetime);
void perform(Device& device, Job& job, const LifetimeWork& lifetime);
void prepare(Device& device, Job& job, const PrefetchWork& prefetch);
void perform(Device& device, Job& job, const PrefetchWork& prefetch);
void prepare(Device& device, Job& job, const LibraryWork& call);
void perform(Device& device, Job& job, const LibraryWork& call);

// launch_checks.cpp. Reports a launch that a GPU would refuse, and throws ApiError.
void checkLaunch(Device& device, const Place& call, const Launch& launch, std::size_t dynamicSharedLimit);

// buffers.cpp
std::size_t freeDeviceBytes(const Gpu& gpu, int device);
std::size_t mostHostBytes(const Gpu& gpu);  // Of one buffer in host memory, or of one side of a copy.
void releaseBuffer(Device& device, Allocation& buffer, const Place& place);
void dropOldRecords(Device& device);

// leaks.cpp
void reportLeaks(Device& device);

}  // namespace gpulab::sim
