#include "machine/access.h"

#include "machine/local_memory.h"

namespace gpulab::sim {
namespace {

constexpr Region noSharedArray{.kind = RegionKind::shared, .begin = windowBase(Window::shared)};
constexpr Region noRegion{};

Region localRegion(Frame* frame, Address address) {
  const Address object = (address - windowBase(Window::local)) >> localSlotBits;
  while (object < frame->firstObject) frame = frame->caller;
  if (object - frame->firstObject < frame->function->objects.size())
    return regionOf(*frame, object - frame->firstObject);
  return {.kind = RegionKind::local};
}

Region parameterRegion(const Launch& launch, const Kernel& kernel) {
  return {.kind = RegionKind::parameter,
          .begin = windowBase(Window::parameter),
          .bytes = kernel.parameterBytes,
          .data = const_cast<std::byte*>(launch.arguments.data())};
}

}  // namespace

Region regionOf(Allocation& allocation) {
  return {.kind = allocation.kind == MemoryKind::constant ? RegionKind::constant : RegionKind::global,
          .begin = allocation.begin,
          .bytes = allocation.bytes,
          .data = allocation.data,
          .name = allocation.name,
          .type = allocation.type,
          .allocation = &allocation};
}

std::vector<Region> sharedRegionsOf(Block& block) {
  std::vector<Region> regions;
  for (const SharedArray& array : block.pass.kernel.sharedArrays) {
    const std::size_t number = regions.size();
    Region& region = regions.emplace_back(noSharedArray);
    if (number != 0 && array.symbol == nullptr) continue;
    region.begin += sharedOffset(number);
    region.isDynamicShared = number == 0;
    region.bytes = number == 0 ? block.launch().dynamicSharedBytes : array.symbol->variable->bytes;
    region.data = block.shared.data() + array.offset;
    region.offsetInShared = array.offset;
    if (array.symbol == nullptr) continue;
    region.name = array.symbol->source.name;
    region.type = array.symbol->source.type;
  }
  return regions;
}

const Region& borrowRegionNear(const Step& step, Address address) {
  Block& block = step.block;
  switch (windowOf(address)) {
    case Window::shared: {
      const Address number = sharedArrayAt(address);
      return number < block.sharedRegions.size() ? block.sharedRegions[number] : noSharedArray;
    }
    case Window::local: return block.borrowedRegion = localRegion(&step.frame, address);
    case Window::parameter: return block.borrowedRegion = parameterRegion(block.launch(), block.pass.kernel);
    default: break;
  }
  const Buffer* buffer = block.worker.bufferNear(address);
  return buffer != nullptr ? buffer->region : noRegion;
}

Region regionNear(const Step& step, Address address) { return borrowRegionNear(step, address); }

std::byte byteAt(const Step& step, const Region& region, int lane, std::size_t offset) {
  if (region.buffer != nullptr) region.buffer->noteAccess(false);
  if (region.frame == nullptr) return region.data[offset];
  return *LocalMemory(region.frame->locals.data(), step.block.warpSize).at(region.offsetInFrame + offset, lane);
}

}  // namespace gpulab::sim
