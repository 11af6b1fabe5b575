#include "machine/services.h"

#include "base/language/language.h"
#include "checks/describe.h"
#include "machine/device_printf.h"

namespace gpulab::sim {
namespace {

[[noreturn]] void stop(const Step& step, FindingKind kind, Fault fault, std::string message, std::string help) {
  if (Finding* finding = step.report(kind, step.lanes)) {
    finding->message = std::move(message);
    finding->locations[0].label = tr("{} stops here", step.threadName(firstLane(step.lanes)));
    finding->help = std::move(help);
  }
  throw KernelStopped{fault};
}

void allocateOnHeap(const Step& step, int lane) {
  Device& device = step.block.device();
  const std::size_t bytes = step.get(step.source(0), lane);
  Address address = 0;
  if (bytes != 0 &&
      bytes <= device.heapLimit - std::min(device.heapLimit, device.memory.bytesInUse(MemoryKind::Heap))) {
    Allocation& allocation = device.memory.allocate(MemoryKind::Heap, bytes, {step.site()});
    step.block.pass.heapAllocations.push_back(&allocation);
    address = allocation.begin;
  }
  step.set(step.instruction.operands[0], lane, address);
}

void freeOnHeap(const Step& step, int lane) {
  const Address address = step.get(step.source(0), lane);
  if (address == 0) return;
  Pass& pass = step.block.pass;
  Allocation* allocation = pass.device.memory.nearest(address);
  if (allocation != nullptr && allocation->kind == MemoryKind::Heap && allocation->begin == address &&
      !allocation->freed) {
    // A counting pass is undone, so it may free only what it allocated itself.
    const bool isOwn = !pass.heapAllocations.empty() && allocation->id >= pass.heapAllocations[0]->id;
    if (!pass.plan.counting || isOwn) pass.device.memory.release(*allocation, {step.site()});
  } else if (Finding* finding = step.report(FindingKind::InvalidFree, laneBit(lane))) {
    const bool twice = allocation != nullptr && allocation->freed;
    finding->message = twice ? tr("device code frees a buffer that is already free")
                             : tr("device code frees a pointer that did not come from malloc or new in device code");
    finding->help =
        tr("let exactly one thread free each buffer; memory from cudaMalloc is freed by the host, with cudaFree");
    if (allocation != nullptr) finding->notes = describeLifetime(*allocation, 0);
  }
}

void readTexture(const Step& step, int lane) {
  Device& device = step.block.device();
  const auto object = device.textures.find(step.get(step.source(0), lane));
  const Allocation* texels =
      object == device.textures.end() ? nullptr : device.memory.containing(object->second.texels);
  if (texels == nullptr) {
    stop(step, FindingKind::UseAfterFree, Fault::IllegalAddress,
         object == device.textures.end() ? tr("a kernel reads a texture object that was destroyed or never created")
                                         : tr("a kernel reads a texture whose memory was freed"),
         tr("keep the texture object and its memory until the kernels that read them have finished"));
  }
  const Texture& texture = object->second.texture;
  const std::byte* data = texels->data + (object->second.texels - texels->begin);
  const auto word = [&](std::size_t source) { return static_cast<std::uint32_t>(step.get(step.source(source), lane)); };
  const int dimensions = step.instruction.mode;
  std::array<float, 3> position{};
  for (int axis = 0; axis < dimensions; ++axis) position[axis] = std::bit_cast<float>(word(2 + axis));
  const Texel texel = dimensions == 0 ? fetchTexel(texture, data, static_cast<std::int32_t>(word(2)))
                                      : sampleTexture(texture, data, dimensions, position, static_cast<int>(word(1)));
  for (std::size_t channel = 0; channel < texel.size(); ++channel)
    step.set(step.instruction.operands[channel], lane, texel[channel]);
  const int bytes = texture.channelBytes * texture.channelCount;
  step.block.worker.traffic.bytesRead += bytes;
  step.warp.countRead(lane, bytes);
}

}  // namespace

void runService(const Step& step) {
  const auto eachLane = [&](void (*serve)(const Step&, int)) {
    forEachLane(step.lanes, [&](int lane) { serve(step, lane); });
  };
  switch (step.instruction.opcode) {
    case Opcode::Texture: return eachLane(readTexture);
    case Opcode::Printf: return eachLane(printFromDevice);
    case Opcode::Malloc: return eachLane(allocateOnHeap);
    case Opcode::Free: return eachLane(freeOnHeap);
    case Opcode::AssertFail: {
      const int lane = firstLane(step.lanes);
      stop(step, FindingKind::Assertion, Fault::Assertion,
           tr("Assertion `{}` failed", readDeviceString(step, lane, step.get(step.source(0), lane))),
           tr("work out what this thread's indices are, and why the condition does not hold for them"));
    }
    case Opcode::Trap:
      stop(step, FindingKind::Assertion, Fault::Trap, tr("the kernel stops itself with a trap"),
           tr("look at the condition that leads here; a function that ends without returning its value also traps"));
    default:
      stop(step, FindingKind::Unsupported, Fault::Unsupported, tr("the simulator cannot run {}", step.instruction.text),
           tr("this is the simulator's limit and may be no fault of the program: run it on a GPU"));
  }
}

}  // namespace gpulab::sim
