#include "runtime/runtime.h"

#include <fmt/core.h>
#include <sched.h>
#include <unistd.h>

#include <algorithm>
#include <charconv>

#include "base/language/language.h"

namespace gpulab::sim {
namespace {

constexpr int mostHostThreads = 64;

std::string_view setting(const char* name) {
  const char* value = std::getenv(name);
  return value == nullptr ? "" : value;
}

std::uint64_t numberSetting(const char* name, std::uint64_t fallback, std::uint64_t least) {
  const std::string_view text = setting(name);
  if (text.empty()) return fallback;
  double value = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), value);
  if (error != std::errc() || end != text.end() || !(value >= static_cast<double>(least) && value < 1e19)) {
    throw std::runtime_error(tr("{} is \"{}\"; set it to a number of at least {}", name, text, least));
  }
  return static_cast<std::uint64_t>(value);
}

const DeviceProfile* chooseProfile() {
  const std::string_view key = setting("GPULAB_SIM_DEVICE");
  const auto warpSize = static_cast<int>(numberSetting("GPULAB_SIM_WARP_SIZE", 0, 1));
  std::string choices;
  for (const DeviceProfile& profile : deviceProfiles()) {
    if ((key.empty() || key == profile.key) && (warpSize == 0 || warpSize == profile.warpSize)) return &profile;
    choices += (choices.empty() ? "" : ", ") + tr("{} ({} lanes)", profile.key, profile.warpSize);
  }
  throw std::runtime_error(tr("no device profile matches the name and warp size asked for; choose one of {}", choices));
}

int usableCores() {
  cpu_set_t cores;
  return sched_getaffinity(0, sizeof cores, &cores) == 0 ? CPU_COUNT(&cores) : 1;
}

Settings readSettings() {
  Settings settings;
  settings.profile = chooseProfile();
  settings.checks = numberSetting("GPULAB_SIM_CHECKS", 1, 0) != 0;
  const std::uint64_t detail = numberSetting("GPULAB_SIM_COUNTERS", 0, 0);
  settings.counters = detail >= 1;
  settings.pictures = detail >= 2;
  settings.maxSteps = numberSetting("GPULAB_SIM_MAX_STEPS", settings.maxSteps, 1);
  settings.hostThreads =
      static_cast<int>(std::min<std::uint64_t>(numberSetting("GPULAB_SIM_THREADS", usableCores(), 1), mostHostThreads));
  return settings;
}

cudaError_t tryApiCall(Runtime& runtime, const std::function<void(Runtime&)>& body, AfterFault afterFault) {
  try {
    if (runtime.queue.isRunning()) {
      runtime.fail(cudaErrorNotPermitted, FindingKind::InvalidCall,
                   tr("a host function in a stream calls the CUDA runtime"),
                   tr("let it only signal the main thread, and make the call there"));
    }
    if (afterFault == AfterFault::Fails) runtime.throwIfDeviceFailed();
    body(runtime);
    return cudaSuccess;
  } catch (const ApiError& error) {
    return error.code == cudaErrorNotReady ? error.code : Runtime::lastError = error.code;
  } catch (const UnsupportedPtx& problem) {
    runtime.die({FindingKind::Unsupported,
                 Severity::Error,
                 tr("the simulator cannot load {}", problem.what()),
                 {{currentHostPlace(), ""}},
                 tr("this is the simulator's limit and may be no fault of the program: run it on a GPU")});
  } catch (const std::bad_alloc&) {
    runtime.die({FindingKind::Unsupported,
                 Severity::Error,
                 tr("the simulator has run out of the computer's memory"),
                 {{currentHostPlace(), ""}},
                 tr("its checks need several times the memory that a kernel writes: try a smaller input")});
  }
}

Runtime* started = nullptr;

// The library's destructors run after the program's own.
[[gnu::destructor]] void finishProgram() {
  if (started == nullptr) return;
  Runtime& runtime = *started;
  const std::scoped_lock lock(runtime.mutex);
  runtime.isExiting = true;
  if (!runtime.queue.isRunning()) runtime.queue.waitForAll();
  reportLeaks(runtime);
  if (const int status = runtime.reporter.exitStatus()) {
    std::fflush(nullptr);
    _exit(status);
  }
}

}  // namespace

thread_local cudaError_t Runtime::lastError = cudaSuccess;

Runtime::Runtime(const Settings& settings, const char* reportPath)
    : device(settings), reporter(device, reportPath), queue(device, reporter), registry(device) {}

Runtime& Runtime::instance() {
  static Runtime& runtime = []() -> Runtime& {
    try {
      started = new Runtime(readSettings(), std::getenv("GPULAB_SIM_REPORT"));
    } catch (const std::runtime_error& problem) {
      fmt::print(stderr, "{}\n", tr("gpulab simulator: {}", problem.what()));
      _exit(2);
    }
    catchHostFaults();
    return *started;
  }();
  return runtime;
}

void Runtime::fail(cudaError_t code, FindingKind kind, std::string message, std::string help, std::vector<Note> notes) {
  const std::string label = tr("this fails with {}", cudaGetErrorName(code));
  reporter.report(
      {kind, Severity::Error, std::move(message), {{currentHostPlace(), label}}, std::move(help), std::move(notes)});
  throw ApiError{code};
}

void Runtime::failOnBadHandle(std::string_view noun) {
  fail(cudaErrorInvalidResourceHandle, FindingKind::InvalidCall,
       tr("this {} was destroyed, or never created", translated(noun)),
       tr("create the {} before its first use, and destroy it once, after its last", translated(noun)));
}

void Runtime::die(const Finding& finding) {
  std::fflush(nullptr);
  reporter.report(finding);
  _exit(finding.kind == FindingKind::Unsupported ? 2 : 1);
}

void Runtime::setStickyError(cudaError_t error) {
  stickyError = error;
  queue.deviceFailed = error != cudaSuccess;
}

cudaError_t runApiCall(const std::function<void(Runtime&)>& body, AfterFault afterFault) {
  Runtime& runtime = Runtime::instance();
  const std::scoped_lock lock(runtime.mutex);
  ++runtime.callCount;
  const bool wasInCall = std::exchange(runtime.isInCall, true);
  const cudaError_t error = tryApiCall(runtime, body, afterFault);
  runtime.isInCall = wasInCall;
  return error;
}

}  // namespace gpulab::sim
