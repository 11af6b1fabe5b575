#include "observers/trace.h"

#include "base/utility/round_up.h"

namespace gpulab::sim {

Placement::Placement(const DeviceProfile& profile, const Launch& launch)
    : blocks(volume(launch.grid)),
      blocksPerSm((blocks + profile.multiprocessors - 1) / profile.multiprocessors),
      sharedBytesPerBlock(launch.countedKernel->staticSharedBytes + launch.dynamicSharedBytes) {
  const auto threads = static_cast<int>(volume(launch.block));
  warpsPerBlock = roundUp(threads, profile.warpSize) / profile.warpSize;
  // The estimate of the registers is used even if ptxas was asked, so that a time does not depend on what is installed.
  const Occupancy occupancy =
      computeOccupancy(profile, threads, launch.countedKernel->estimatedRegisters, sharedBytesPerBlock);
  resident = std::clamp<std::uint64_t>(occupancy.blocks, 1, blocksPerSm);
  const std::uint64_t wholeWaves = resident >= 4 ? 4 : 6;
  sampleSize = std::min(blocksPerSm, wholeWaves * resident + blocksPerSm % resident);
}

}  // namespace gpulab::sim
