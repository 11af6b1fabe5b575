#include "api/runtime.h"

#include "host/faults.h"
#include "host/host_clocks.h"
#include "schema/estimate_note.h"

namespace gpulab::sim {
namespace {

cudaError_t tryApiCall(Runtime& runtime, const std::function<void(Runtime&)>& body, AfterFault afterFault) {
  try {
    if (runtime.host.isInHostFunction) {
      runtime.fail(cudaErrorNotPermitted, FindingKind::invalidCall,
                   phrase("a host function in a stream calls the CUDA runtime"),
                   phrase("let it only signal the main thread, and make the call there"));
    }
    if (afterFault == AfterFault::fails) runtime.throwIfDeviceFailed();
    body(runtime);
    return cudaSuccess;
  } catch (const ApiError& error) {
    return error.code == cudaErrorNotReady ? error.code : Runtime::lastError = error.code;
  }
}

bool handleHostFault(Address address) {
  Runtime& runtime = Runtime::instance();
  const std::scoped_lock lock(runtime.mutex);
  const SimulatorAtWork atWork;
  PageGuard& pages = runtime.host.pages;
  if (pages.isStale(address)) {
    pages.refresh(runtime.device(operation::Fetch{pageOf(address)}));
    return true;
  }
  const auto [crashes, line] = runtime.device(operation::HostFault{
      address, currentHostPlace(), pages.letThrough(address), runtime.host.copyInProgress, runtime.isInCall});
  if (!line.empty()) fmt::print(stderr, "{}\n", tr("note: the host code crashes at {}", line));
  if (!crashes) runtime.watchForSilentWait();
  return !crashes;
}

Runtime* started = nullptr;

// The library's destructors run after the program's own.
[[gnu::destructor]] void finishProgram() {
  if (started == nullptr) return;
  const std::scoped_lock lock(started->mutex);
  started->isExiting = true;
  if (const int status = started->device(operation::Finish{})) exitAtOnce(status);
}

}  // namespace

thread_local cudaError_t Runtime::lastError = cudaSuccess;

thread_local int Runtime::currentDevice = 0;

Runtime::Runtime() {
  for (int number = 0; number < deviceCount; ++number) {
    contexts[number].defaultStream.device = number;
    contexts[number].defaultPool = contexts[number].currentPool = pools.add({number});
  }
}

Runtime& Runtime::instance() {
  static Runtime& runtime = []() -> Runtime& {
    try {
      started = new Runtime;
    } catch (const std::runtime_error& problem) {
      fmt::print(stderr, "{}\n", tr("gpulab simulator: {}", problem.what()));
      exitAtOnce(2);
    }
    catchHostFaults(handleHostFault);
    if (started->estimatesTimes) startHostClocks([] { started->sayThatTimesAreEstimates(); });
    return *started;
  }();
  return runtime;
}

void Runtime::fail(cudaError_t code, FindingKind kind, Phrase message, Phrase help) {
  device(operation::Report{kind, std::move(message), phrase("this fails with {}", errorName(code)), std::move(help),
                           currentHostPlace()});
  throw ApiError{code};
}

void Runtime::dieOfUnsupported(const Phrase& feature) {
  std::fflush(nullptr);
  device(operation::Report{FindingKind::unsupported,
                           phrase("the simulator cannot load {}", feature),
                           {},
                           phrase("this is the simulator's limit and may be no fault of the program: run it on a GPU"),
                           currentHostPlace()});
  exitAtOnce(2);
}

void Runtime::sayThatTimesAreEstimates() {
  if (hasMentionedEstimates_.exchange(true)) return;
  fmt::print(stderr, "{}\n", tr("note: {}", report::estimateNote(profile.name)));
}

void Runtime::failOnBadHandle(std::string_view noun) {
  fail(cudaErrorInvalidResourceHandle, FindingKind::invalidCall,
       phrase("this {} was destroyed, or never created", phraseOf(noun)),
       phrase("create the {} before its first use, and destroy it once, after its last", phraseOf(noun)));
}

cudaError_t runApiCall(const std::function<void(Runtime&)>& body, AfterFault afterFault) {
  Runtime& runtime = Runtime::instance();
  const std::scoped_lock lock(runtime.mutex);
  ++runtime.callCount;
  const bool wasInCall = std::exchange(runtime.isInCall, true);
  const SimulatorAtWork atWork;
  const DeviceState before = runtime.device.state();
  const cudaError_t error = tryApiCall(runtime, body, afterFault);
  if (const DeviceState after = runtime.device.state(); runtime.estimatesTimes && !wasInCall) {
    advanceHostClocks(after.hostSeconds - before.hostSeconds, after.waits != before.waits, after.isBusy);
  }
  runtime.isInCall = wasInCall;
  return error;
}

}  // namespace gpulab::sim
