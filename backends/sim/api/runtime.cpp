#include "api/runtime.h"

#include "host/early_accesses.h"
#include "host/faults.h"
#include "host/host_clocks.h"
#include "host/unset_reads.h"
#include "schema/estimate_note.h"

namespace gpulab::sim {
namespace {

cudaError_t tryApiCall(Runtime& runtime, const std::function<void(Runtime&)>& body, AfterFault afterFault) {
  constexpr std::size_t mostFailuresKept = 8;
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
    if (error.code == cudaErrorNotReady) return error.code;
    const bool isHarmless = error.code == cudaErrorPeerAccessAlreadyEnabled;
    // An error that has been reported is the likely cause of later failures.
    if (!isHarmless && runtime.device.state().errorCount == 0 && runtime.unseenFailures.size() < mostFailuresKept)
      runtime.unseenFailures.emplace_back(error.code, currentHostPlace());
    return Runtime::lastError = error.code;
  }
}

void reportUnsetRead(const operation::UnsetRead& read) {
  const auto report = [&](Runtime& runtime) { runtime.device(read); };
  runApiCall(report, AfterFault::works);
}

bool handleHostFault(operation::HostFault::Cause cause, Address address) {
  Runtime& runtime = Runtime::instance();
  const std::scoped_lock lock(runtime.mutex);
  const bool isAccess = cause == operation::HostFault::Cause::badAddress;
  if (!isAccess && !SimulatorAtWork::isOnThisThread()) unset_reads::settle();
  const SimulatorAtWork atWork;
  PageGuard& pages = runtime.host.pages;
  if (isAccess && pages.isStale(address)) {
    pages.refresh(runtime.device(operation::Fetch{pageOf(address)}));
    return true;
  }
  const auto [crashes, line] = runtime.device(
      operation::HostFault{address, currentHostPlace(), isAccess ? pages.letThrough(address) : std::nullopt,
                           runtime.host.copyInProgress, runtime.isInCall, cause});
  if (!line.empty()) fmt::print(stderr, "{}\n", tr("note: the host code aborts at {}", line));
  if (crashes && cause != operation::HostFault::Cause::abort) std::fflush(stdout);
  if (!crashes) runtime.watchForSilentWait();
  return !crashes;
}

Runtime* started = nullptr;

// The library's destructors run after the program's own.
[[gnu::destructor]] void finishProgram() {
  if (started == nullptr) return;
  const std::scoped_lock lock(started->mutex);
  unset_reads::settle();
  const SimulatorAtWork atWork;
  started->isExiting = true;
  if (!started->isInCall) started->reportHostActivity();
  started->reportIgnoredFailures();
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
    if (started->estimatesTimes)
      startHostClocks([] { started->sayThatTimesAreEstimates(); }, [] { started->noteClockRead(); });
    unset_reads::setListener(reportUnsetRead);
    return *started;
  }();
  return runtime;
}

void Runtime::fail(cudaError_t code, FindingKind kind, Phrase message, Phrase help) {
  device(operation::Report{kind, std::move(message), phrase("this fails with {}", errorName(code)), std::move(help),
                           currentHostPlace()});
  throw ApiError{code};
}

void Runtime::warn(FindingKind kind, Phrase message, Phrase help, Evidence needs) {
  device(operation::Report{kind, std::move(message), {}, std::move(help), currentHostPlace(), true, {}, needs});
}

void Runtime::noteClockRead() {
  const std::unique_lock lock(mutex, std::try_to_lock);  // Another thread may be waiting for the GPU.
  if (!lock) return;
  const SimulatorAtWork atWork;
  mayTimeLaunch = true;
  const std::optional<Place> launch = std::exchange(timedLaunch, {});
  if (!launch || !device.state().isBusy) return;
  device(
      operation::Report{FindingKind::missingSync,
                        phrase("the host reads its clock before the kernel has ended, and so times only the launch"),
                        {},
                        phrase("call cudaDeviceSynchronize before reading the clock, or time the kernel with events"),
                        currentHostPlace(),
                        true,
                        {{*launch, phrase("launched here")}}});
}

void Runtime::reportHostActivity() {
  for (const operation::HostAccesses& accesses : early_accesses::take()) device(accesses);
}

void Runtime::reportIgnoredFailures() {
  for (const auto& [code, place] : std::exchange(unseenFailures, {})) {
    device(operation::Report{FindingKind::invalidCall,
                             phrase("a call fails, and the program ignores its result"),
                             phrase("this fails with {}", errorName(code)),
                             phrase("check the result of every call; this one means \"{}\"", errorText(code)),
                             place,
                             true,
                             {},
                             Evidence::discardedResult});
  }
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
  if (!SimulatorAtWork::isOnThisThread()) unset_reads::settle();
  const std::scoped_lock lock(runtime.mutex);
  ++runtime.callCount;
  const bool wasInCall = std::exchange(runtime.isInCall, true);
  const SimulatorAtWork atWork;
  if (!wasInCall) runtime.reportHostActivity();
  const DeviceState before = runtime.device.state();
  const cudaError_t error = tryApiCall(runtime, body, afterFault);
  if (const DeviceState after = runtime.device.state(); runtime.estimatesTimes && !wasInCall) {
    advanceHostClocks(after.hostSeconds - before.hostSeconds, after.waits != before.waits, after.isBusy);
  }
  if (runtime.device.state().waits != before.waits) runtime.stopTimingLaunch();
  runtime.isInCall = wasInCall;
  return error;
}

}  // namespace gpulab::sim
