// The limits on the shape and the resources of a launch.
#include <fmt/core.h>

#include <algorithm>

#include "base/language/phrase.h"
#include "device/device.h"

namespace gpulab::sim {
namespace {

std::string describeExtent(const Index3& extent) {
  return fmt::format("({}, {}, {})", extent[0], extent[1], extent[2]);
}

void checkShape(Device& device, const Place& call, const Launch& launch) {
  const auto fail = [&](Phrase message, Phrase help) {
    // CUDA 13 returns cudaErrorInvalidValue on an H200. HIP and earlier CUDA versions return the other code.
    device.fail(call, device.gpu.profile.isAmd ? cudaErrorInvalidConfiguration : cudaErrorInvalidValue,
                FindingKind::invalidLaunch, std::move(message), std::move(help));
  };
  const auto [gridX, gridY, gridZ] = launch.grid;
  if (gridX == 0 || gridY == 0 || gridZ == 0) {
    fail(phrase("the grid {} has no blocks", describeExtent(launch.grid)),
         phrase("round up, with (n + threads - 1) / threads, and skip the launch when n is 0"));
  }
  if (std::ranges::max(launch.block) > maxBlockThreads || volume(launch.block) > maxBlockThreads ||
      volume(launch.block) == 0) {
    fail(phrase("the block {} has {} threads, and must have 1 to {}", describeExtent(launch.block),
                volume(launch.block), maxBlockThreads),
         phrase("use more blocks of fewer threads, such as 256; the order is <<<blocks, threads>>>"));
  }
  if (launch.block[2] > maxBlockDepth && !device.gpu.profile.isAmd) {
    fail(phrase("the block {} is deeper than the limit of {}", describeExtent(launch.block), maxBlockDepth),
         phrase("put the long side of the block in x"));
  }
  if (gridX > maxGridWidth || gridY > maxGridHeight || gridZ > maxGridHeight) {
    fail(phrase("the grid {} is beyond the limit of ({}, {}, {})", describeExtent(launch.grid), maxGridWidth,
                maxGridHeight, maxGridHeight),
         phrase("put the long side of the grid in x, or let each block loop; a negative size also ends up here"));
  }
}

void checkResources(Device& device, const Place& call, const Launch& launch, std::size_t dynamicLimit) {
  const DeviceProfile& profile = device.gpu.profile;
  const Kernel& kernel = *launch.kernel;
  const auto threads = static_cast<int>(volume(launch.block));
  if (kernel.maxThreads != 0 && volume(launch.block) > kernel.maxThreads) {
    device.fail(
        call, cudaErrorInvalidValue, FindingKind::invalidLaunch,
        phrase("the block has {} threads, but {} has __launch_bounds__({})", threads, kernel.name, kernel.maxThreads),
        phrase("launch no more threads than the bound, or raise it"));
  }
  if (kernel.staticSharedBytes > static_cast<std::size_t>(profile.defaultSharedBytes)) {
    device.fail(call, cudaErrorInvalidValue, FindingKind::invalidLaunch,
                phrase("{} declares {} bytes of shared memory, and the limit is {}", kernel.name,
                       kernel.staticSharedBytes, profile.defaultSharedBytes),
                phrase("use smaller tiles; a GPU's compiler refuses this kernel, and only dynamic shared memory can go "
                       "beyond the limit"));
  }
  if (launch.dynamicSharedBytes > dynamicLimit) {
    device.fail(call, cudaErrorInvalidValue, FindingKind::invalidLaunch,
                phrase("the launch asks for {} bytes of dynamic shared memory, and may have {}",
                       launch.dynamicSharedBytes, dynamicLimit),
                phrase("ask for less, or raise the limit first with cudaFuncSetAttribute and "
                       "cudaFuncAttributeMaxDynamicSharedMemorySize"),
                {{phrase("this device can give a block at most {} bytes", profile.optInSharedBytes)}});
  }
  if (kernel.ptxas != nullptr && !profile.isAmd &&
      computeOccupancy(profile, threads, kernel.ptxas->registers, 0).blocks == 0) {
    device.fail(call, cudaErrorLaunchOutOfResources, FindingKind::invalidLaunch,
                phrase("{} threads of {} registers each do not fit in the {} registers of an SM", threads,
                       kernel.ptxas->registers, profile.registers),
                phrase("launch smaller blocks, or tell the compiler the block's size with __launch_bounds__"));
  }
  const Occupancy occupancy =
      computeOccupancy(profile, threads, kernel.registers, kernel.staticSharedBytes + launch.dynamicSharedBytes);
  const std::uint64_t resident = occupancy.blocks * profile.multiprocessors;
  if (launch.cooperative && volume(launch.grid) > resident) {
    device.fail(call, cudaErrorCooperativeLaunchTooLarge, FindingKind::invalidLaunch,
                phrase("a cooperative launch has {} blocks, and only {} can be resident at once", volume(launch.grid),
                       resident),
                phrase("size the grid with cudaOccupancyMaxActiveBlocksPerMultiprocessor, and let each block loop"));
  }
}

}  // namespace

void checkLaunch(Device& device, const Place& call, const Launch& launch, std::size_t dynamicSharedLimit) {
  checkShape(device, call, launch);
  checkResources(device, call, launch, std::min<std::size_t>(dynamicSharedLimit, device.gpu.profile.optInSharedBytes));
}

}  // namespace gpulab::sim
