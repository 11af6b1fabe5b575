// The simulated GPU, and how to run a kernel on it.
#pragma once

#include <deque>
#include <map>

#include "arithmetic/texture.h"
#include "checks/counters.h"
#include "checks/footprint.h"
#include "checks/origins.h"
#include "machine/device_profile.h"
#include "machine/memory_map.h"
#include "ptx/program.h"

namespace gpulab::sim {

struct Settings {
  const DeviceProfile* profile = deviceProfiles().data();
  bool checks = true;
  bool counters = false;
  bool pictures = false;
  std::uint64_t maxSteps = 2'000'000'000;  // Warp instructions, in one block.
  int hostThreads = 1;
};

struct TextureObject {
  Texture texture;
  Address texels = 0;
};

struct Device {
  explicit Device(const Settings& settings)
      : settings(settings), profile(*settings.profile), program(profile.warpSize), arenas(settings.hostThreads) {}

  Settings settings;
  const DeviceProfile& profile;
  Program program;
  MemoryMap memory;
  std::map<std::uint64_t, TextureObject> textures;
  std::size_t heapLimit = 8 << 20;
  Origins origins;
  std::deque<Arena> arenas;  // One for each host thread.
  std::uint64_t passes = 0;
};

struct Launch {
  const Kernel* kernel = nullptr;
  const Kernel* optimizedKernel = nullptr;  // Null unless counters are wanted.
  Index3 grid{};
  Index3 block{};
  std::size_t dynamicSharedBytes = 0;
  std::vector<std::byte> arguments;
  bool cooperative = false;
  bool mayOverlap = false;  // With other work or the host, so that its footprint is needed.
  std::uint64_t clockAtStart = 0;
};

// Why a kernel would have stopped on a GPU, leaving the device unusable.
enum class Fault : std::uint8_t { None, IllegalAddress, Misaligned, Assertion, Trap, Timeout, Unsupported };

// Of global memory.
struct Traffic {
  std::uint64_t bytesRead = 0;
  std::uint64_t bytesWritten = 0;
  std::uint64_t mostBytesReadByAThread = 0;
};

struct LaunchResult {
  Fault fault = Fault::None;
  std::vector<Finding> findings;
  std::string output;
  Traffic traffic;
  std::vector<Counters> counters;  // By site.
  Footprint footprint;
};

LaunchResult runKernel(Device& device, const Launch& launch);

}  // namespace gpulab::sim
