// The state of the simulated GPU that lasts from one kernel to the next, and a request to run a kernel on it.
#pragma once

#include <deque>
#include <functional>
#include <map>

#include "arithmetic/texture.h"
#include "machine/device_profile.h"
#include "machine/memory_map.h"
#include "machine/spill_log.h"
#include "ptx/code/program.h"

namespace gpulab::sim {

struct Settings {
  const DeviceProfile* profile = deviceProfiles().data();
  int deviceCount = 1;
  bool checks = true;
  bool counters = false;
  bool pictures = false;
  bool times = false;
  std::uint64_t maxSteps = 2'000'000'000;  // The step budget: warp instructions in one block.
  int hostThreads = 1;
  bool debugs = false;
  bool tracesValues = false;

  // With counters, both builds of a kernel run, and the effects of one are undone.
  Build keptBuild = Build::checked;
  bool comparesBuilds = false;
  // For a benchmark of code that has been checked: only the optimised build runs.
  bool onlyEstimates = false;
  // If not 0, such a launch runs only as many of its blocks as take about this many steps. Its results are then wrong.
  std::uint64_t sampledSteps = 0;
  std::optional<std::string> allowedLibraries{};  // For a lab. A program may call any.
};

struct TextureObject {
  Texture texture;
  Address texels = 0;
  std::size_t bytes = 0;
};

// What a host thread keeps from one pass to the next, to avoid page faults.
struct WorkerMemory {
  explicit WorkerMemory(int hostThreads) : savedPages((std::size_t{64} << 20) / hostThreads) {}

  Arena arena;
  SpillLog savedPages;
};

class DebugLink;
class ValueHistory;
struct PassProgress;

struct FailedAllocation {
  Place place;
  std::uint64_t bytes = 0;
};

// All devices are of one model, and share one address space.
struct Gpu {
  explicit Gpu(const Settings& settings) : settings(settings), profile(*settings.profile), program(profile.warpSize) {
    while (std::ssize(workerMemory) < settings.hostThreads) workerMemory.emplace_back(settings.hostThreads);
  }

  Settings settings;
  const DeviceProfile& profile;
  Program program;
  MemoryMap memory;
  std::map<std::uint64_t, TextureObject> textures;
  std::optional<FailedAllocation> failedAllocation;  // The latest. It is the likely cause of a null pointer.
  std::size_t heapLimit = 8 << 20;
  std::deque<WorkerMemory> workerMemory;
  std::uint64_t passes = 0;
  DebugLink* debugLink = nullptr;        // Only under the debugger.
  ValueHistory* valueHistory = nullptr;  // Only in the call whose wrong result is to be explained.
  // Tells whether an address is mapped in the program's process. Only a serial pass may call it.
  std::function<bool(Address)> isHostMemory = [](Address) { return false; };
  // The thread that started a pass calls this every few milliseconds.
  std::function<void(const PassProgress&)> onProgress = [](const PassProgress&) {};
};

using Index3 = std::array<std::uint32_t, 3>;

constexpr std::uint64_t volume(const Index3& extent) { return std::uint64_t{extent[0]} * extent[1] * extent[2]; }

constexpr Index3 unflatten(std::uint64_t index, const Index3& extent) {
  return {static_cast<std::uint32_t>(index % extent[0]), static_cast<std::uint32_t>(index / extent[0] % extent[1]),
          static_cast<std::uint32_t>(index / extent[0] / extent[1])};
}

struct Launch {
  const Kernel* kernel = nullptr;
  const Kernel* countedKernel = nullptr;  // Null unless counters or times are wanted.
  Index3 grid{};
  Index3 block{};
  std::size_t dynamicSharedBytes = 0;
  std::vector<std::byte> arguments;
  bool cooperative = false;
  bool mayOverlap = false;  // Other work or the host may use its buffers meanwhile, so its reads are recorded too.
  std::uint64_t clockAtStart = 0;
  int device = 0;
  DeviceSet peers = 0;  // Those to which the device had enabled peer access when the launch was queued.
};

// A launch that a kernel has made. It runs after that kernel.
struct ChildLaunch {
  Address kernel = 0;
  Index3 grid{};
  Index3 block{};
  std::size_t dynamicSharedBytes = 0;
  bool isTail = false;  // It also waits for the other children, and for theirs.
  std::vector<std::byte> arguments{};
  SiteId site = noSite;
};

// Why a kernel would have stopped on a GPU, leaving the device unusable.
enum class Fault : std::uint8_t { none, illegalAddress, misaligned, assertion, trap, timeout, unsupported };

}  // namespace gpulab::sim
