#include "machine/access.h"

namespace gpulab::sim {
namespace {

Region sharedRegion(Block& block, Address address) {
  const std::vector<SharedArray>& arrays = block.pass.kernel.sharedArrays;
  const Address number = (address - windowBase(Window::shared)) >> sharedSlotBits;
  Region region;
  region.kind = RegionKind::shared;
  region.begin = windowBase(Window::shared);
  if (number >= arrays.size() || (number != 0 && arrays[number].symbol == nullptr)) return region;

  const SharedArray& array = arrays[number];
  region.begin += sharedOffset(number);
  region.isDynamicShared = number == 0;
  region.bytes = number == 0 ? block.launch().dynamicSharedBytes : array.symbol->variable->bytes;
  region.data = block.shared.data() + array.offset;
  region.offsetInShared = array.offset;
  if (array.symbol != nullptr) {
    region.name = array.symbol->source.name;
    region.type = array.symbol->source.type;
  }
  return region;
}

Region localRegion(Frame* frame, Address address) {
  const Address object = (address - windowBase(Window::local)) >> localSlotBits;
  while (object < frame->firstObject) frame = frame->caller;
  if (object - frame->firstObject < frame->function->objects.size())
    return regionOf(*frame, object - frame->firstObject);
  Region gone;
  gone.kind = RegionKind::local;
  return gone;
}

Region parameterRegion(const Launch& launch, const Kernel& kernel) {
  Region region;
  region.kind = RegionKind::parameter;
  region.begin = windowBase(Window::parameter);
  region.bytes = kernel.parameterBytes;
  region.data = const_cast<std::byte*>(launch.arguments.data());
  return region;
}

}  // namespace

Region regionOf(Allocation& allocation) {
  Region region;
  region.kind = allocation.kind == MemoryKind::constant ? RegionKind::constant : RegionKind::global;
  region.begin = allocation.begin;
  region.bytes = allocation.bytes;
  region.data = allocation.data;
  region.name = allocation.name;
  region.type = allocation.type;
  region.allocation = &allocation;
  return region;
}

Region regionOf(Frame& frame, std::uint32_t object) {
  const LocalObject& local = frame.function->objects[object];
  Region region;
  region.kind = RegionKind::local;
  region.begin = localAddress(frame.firstObject + object) + local.lowBits;
  region.bytes = local.bytes;
  region.data = frame.locals.data() + local.offset;
  region.frame = &frame;
  region.laneStride = frame.localStride;
  region.name = local.name;
  region.type = local.type;
  return region;
}

Region regionNear(const Step& step, Address address) {
  switch (windowOf(address)) {
    case Window::shared: return sharedRegion(step.block, address);
    case Window::local: return localRegion(&step.frame, address);
    case Window::parameter: return parameterRegion(step.block.launch(), step.block.pass.kernel);
    default: break;
  }
  Buffer* buffer = step.block.worker.bufferNear(address);
  if (buffer == nullptr) return {};
  Region region = regionOf(buffer->allocation);
  region.buffer = buffer;
  return region;
}

}  // namespace gpulab::sim
