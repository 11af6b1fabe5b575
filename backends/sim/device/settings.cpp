#include <sched.h>

#include <charconv>

#include "device/device.h"
#include "schema/debugging.h"
#include "schema/device_session.h"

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

}  // namespace

Settings settingsFromEnvironment() {
  Settings settings;
  settings.profile = chooseProfile();
  const std::uint64_t devices = numberSetting("GPULAB_SIM_DEVICES", 1, 1);
  if (devices > mostDevices)
    throw std::runtime_error(tr("GPULAB_SIM_DEVICES is {}; set it to at most {}", devices, mostDevices));
  settings.deviceCount = static_cast<int>(devices);
  settings.checks = numberSetting("GPULAB_SIM_CHECKS", 1, 0) != 0;
  const std::uint64_t detail = numberSetting("GPULAB_SIM_COUNTERS", 0, 0);
  settings.counters = detail >= 1;
  settings.pictures = detail >= 2;
  settings.times = settings.counters && std::getenv(report::countersAloneVariable) == nullptr;
  settings.maxSteps = numberSetting("GPULAB_SIM_MAX_STEPS", settings.maxSteps, 1);
  settings.hostThreads =
      static_cast<int>(std::min<std::uint64_t>(numberSetting("GPULAB_SIM_THREADS", usableCores(), 1), mostHostThreads));
  settings.debugs = std::getenv(report::debugging::enableVariable) != nullptr;
  return settings;
}

}  // namespace gpulab::sim
