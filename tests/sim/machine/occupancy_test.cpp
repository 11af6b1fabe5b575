// The simulator's occupancy against the CUDA toolkit's own calculator, which needs no GPU.
#include <doctest/doctest.h>
#include <toolkit/cuda_occupancy.h>

#include <string>

#include "machine/device_profile.h"

namespace {

using namespace gpulab;
using namespace gpulab::sim;

cudaOccResult askToolkit(const DeviceProfile& profile, int threads, int registers, std::size_t sharedBytes) {
  cudaOccDeviceProp device;
  device.computeMajor = profile.major;
  device.computeMinor = profile.minor;
  device.maxThreadsPerBlock = maxBlockThreads;
  device.maxThreadsPerMultiprocessor = profile.maxThreads;
  device.regsPerBlock = device.regsPerMultiprocessor = profile.registers;
  device.warpSize = profile.warpSize;
  device.sharedMemPerBlock = profile.defaultSharedBytes;
  device.sharedMemPerMultiprocessor = profile.sharedBytes;
  device.numSms = profile.multiprocessors;
  device.sharedMemPerBlockOptin = profile.optInSharedBytes;
  device.reservedSharedMemPerBlock = profile.reservedSharedBytes;
  cudaOccFuncAttributes kernel;
  kernel.maxThreadsPerBlock = maxBlockThreads;
  kernel.numRegs = registers;
  kernel.shmemLimitConfig = FUNC_SHMEM_LIMIT_OPTIN;
  kernel.maxDynamicSharedSizeBytes = profile.optInSharedBytes;
  kernel.numBlockBarriers = 1;
  const cudaOccDeviceState state;
  cudaOccResult result{};
  REQUIRE(cudaOccMaxActiveBlocksPerMultiprocessor(&result, &device, &kernel, &state, threads, sharedBytes) ==
          CUDA_OCC_SUCCESS);
  return result;
}

unsigned toolkitFlagFor(std::string_view limit) {
  return limit == "warps"       ? OCC_LIMIT_WARPS
         : limit == "blocks"    ? OCC_LIMIT_BLOCKS
         : limit == "registers" ? OCC_LIMIT_REGISTERS
                                : OCC_LIMIT_SHARED_MEMORY;
}

}  // namespace

TEST_CASE("occupancy and its limit agree with cuda_occupancy.h") {
  for (const DeviceProfile& profile : deviceProfiles()) {
    for (int threads = 1; threads <= maxBlockThreads && !profile.isAmd; threads += 31) {
      for (int registers = 16; registers <= 255; registers += 5) {
        for (const std::size_t sharedBytes :
             {0, 1, 1000, 4096, 7169, 16384, 30000, 49152, 65536, 100000, 166912, 232448, 232449}) {
          INFO(std::string(profile.key), ": ", threads, " threads, ", registers, " registers, ", sharedBytes, " bytes");
          const cudaOccResult expected = askToolkit(profile, threads, registers, sharedBytes);
          const Occupancy ours = computeOccupancy(profile, threads, registers, sharedBytes);
          REQUIRE(ours.blocks == expected.activeBlocksPerMultiprocessor);
          REQUIRE((toolkitFlagFor(ours.limitedBy) & expected.limitingFactors) != 0);
        }
      }
    }
  }
}
