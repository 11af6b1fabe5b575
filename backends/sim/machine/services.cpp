#include "machine/services.h"

#include "machine/access.h"
#include "machine/device_printf.h"

namespace gpulab::sim {
namespace {

void allocateOnHeap(const Step& step, int lane) {
  Gpu& gpu = step.block.gpu();
  const std::size_t bytes = step.get(step.source(0), lane);
  Address address = 0;
  if (bytes != 0 && bytes <= gpu.heapLimit - std::min(gpu.heapLimit, gpu.memory.bytesInUse(MemoryKind::heap))) {
    Allocation& allocation = gpu.memory.allocate(MemoryKind::heap, bytes, {step.site()}, step.block.launch().device);
    step.block.pass.heapAllocations.push_back(&allocation);
    address = allocation.begin;
  }
  step.set(step.instruction.operands[0], lane, address);
}

void freeOnHeap(const Step& step, int lane) {
  const Address address = step.get(step.source(0), lane);
  if (address == 0) return;
  Pass& pass = step.block.pass;
  Allocation* allocation = pass.gpu.memory.nearest(address);
  if (allocation != nullptr && allocation->kind == MemoryKind::heap && allocation->begin == address &&
      !allocation->freed) {
    // A pass that will be undone may free only what it has allocated itself.
    const bool isOwn = !pass.heapAllocations.empty() && allocation->id >= pass.heapAllocations[0]->id;
    if (!pass.plan.isUndone || isOwn) pass.gpu.memory.release(*allocation, {step.site()});
  } else {
    step.block.events.badFree(step, lane, allocation);
  }
}

// The operands are those of gpulabSimLaunch, in device_launch.h.
void launchChild(const Step& step, int lane) {
  const auto value = [&](std::size_t source) { return step.get(step.source(source), lane); };
  const auto word = [&](std::size_t source) { return static_cast<std::uint32_t>(value(source)); };
  ChildLaunch child{value(0), {word(1), word(2), word(3)}, {word(4), word(5), word(6)}, word(7), word(8) != 0};
  child.site = step.site();
  const Region region = regionNear(step, value(9));
  const std::size_t first = value(9) - region.begin;
  for (std::size_t at = first; region.frame != nullptr && at < region.bytes && at - first < word(10); ++at)
    child.arguments.push_back(byteAt(step, region, lane, at));
  step.block.pass.children.push_back(std::move(child));
}

struct FoundTexture {
  std::uint64_t handle;
  const Texture& texture;
  const Region& region;
  std::size_t offset;
};

FoundTexture findTexture(const Step& step, std::uint64_t handle) {
  const Gpu& gpu = step.block.gpu();
  const auto found = gpu.textures.find(handle);
  if (found == gpu.textures.end()) step.stop({Stop::Cause::noTexture, step.lanes}, Fault::illegalAddress);
  const TextureObject& object = found->second;
  Buffer* texels = step.block.worker.bufferNear(object.texels);
  if (texels == nullptr || texels->allocation.freed || !texels->allocation.holds(object.texels, object.bytes)) {
    step.stop({Stop::Cause::freedTexture, step.lanes}, Fault::illegalAddress);
  }
  texels->noteAccess(false);
  if (texels->hasDeferredAtomics()) throw Restart{&texels->allocation};
  return {handle, object.texture, texels->region, object.texels - texels->allocation.begin};
}

void readTexture(const Step& step, int lane, const FoundTexture& found) {
  static constexpr PerLane<std::int64_t> zeros{};
  const Texture& texture = found.texture;
  const std::byte* data = found.region.data + found.offset;
  const auto word = [&](std::size_t source) { return static_cast<std::uint32_t>(step.get(step.source(source), lane)); };
  const int dimensions = step.instruction.mode;
  std::array<float, 3> position{};
  for (int axis = 0; axis < dimensions; ++axis) position[axis] = std::bit_cast<float>(word(2 + axis));
  const Texel texel = dimensions == 0 ? fetchTexel(texture, data, static_cast<std::int32_t>(word(2)))
                                      : sampleTexture(texture, data, dimensions, position, static_cast<int>(word(1)));
  for (std::size_t channel = 0; channel < texel.size(); ++channel)
    step.set(step.instruction.operands[channel], lane, texel[channel]);

  const int bytes = texture.channelBytes * texture.channelCount;
  const Allocation& buffer = *found.region.allocation;
  std::optional<std::size_t> nearest;
  if (buffer.holdsUnset || (buffer.states != nullptr && !buffer.states->areAllDefined())) {
    if (dimensions != 0) nearest = nearestTexel(texture, dimensions, position, static_cast<int>(word(1)));
    if (dimensions == 0 && word(2) < texture.extent[0]) nearest = std::size_t{word(2)} * bytes;
  }
  const LaneOffsets offsets{zeros.data(), found.offset + nearest.value_or(0)};
  step.block.events.textureFetched({step, found.region, nearest ? laneBit(lane) : 0, bytes, offsets}, lane);
}

void readTextures(const Step& step) {
  std::optional<FoundTexture> found;
  forEachLane(step.lanes, [&](int lane) {
    const std::uint64_t handle = step.get(step.source(0), lane);
    if (!found || found->handle != handle) found.emplace(findTexture(step, handle));
    readTexture(step, lane, *found);
  });
}

}  // namespace

void runService(const Step& step) {
  const auto eachLane = [&](void (*serve)(const Step&, int)) {
    forEachLane(step.lanes, [&](int lane) { serve(step, lane); });
  };
  switch (step.instruction.opcode) {
    case Opcode::texture: return readTextures(step);
    case Opcode::print: return eachLane(printFromDevice);
    case Opcode::allocate: return eachLane(allocateOnHeap);
    case Opcode::free: return eachLane(freeOnHeap);
    case Opcode::launch: return eachLane(launchChild);
    case Opcode::assertFail: {
      const int lane = firstLane(step.lanes);
      const std::string condition = readDeviceString(step, lane, step.get(step.source(0), lane));
      step.stop({Stop::Cause::assertion, step.lanes, 0, condition}, Fault::assertion);
    }
    case Opcode::trap: step.stop({Stop::Cause::trap, step.lanes}, Fault::trap);
    default: step.stop({Stop::Cause::unsupported, step.lanes}, Fault::unsupported);
  }
}

}  // namespace gpulab::sim
