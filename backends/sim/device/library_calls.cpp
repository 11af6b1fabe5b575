// Calls of the math libraries: what happens around their arithmetic, which is in math/.
#include <dlfcn.h>

#include <algorithm>
#include <cmath>

#include "base/language/phrase.h"
#include "device/library_operands.h"
#include "observers/describe.h"

namespace gpulab::sim {
namespace {

using gpulab_sim::ElementType;
using gpulab_sim::Routine;

template <class Function>
Function* mathFunction(const Device& device, const char* name) {
  static void* const library = dlopen((device.folder / "libgpulab_sim_math.so").c_str(), RTLD_NOW);
  if (library == nullptr) throw UnsupportedPtx{phrase("its math libraries: {}", dlerror())};
  return reinterpret_cast<Function*>(dlsym(library, name));
}

// The operands of one item of a batch.
struct BatchItem {
  std::vector<PlacedOperand> inputs, outputs;
};

void requireAllowed(Device& device, const Job& job, const LibraryWork& call) {
  const std::string library = call.routine >= Routine::randomBits         ? "rand"
                              : call.routine >= Routine::forwardTransform ? "fft"
                              : isFactorisation(call.routine)             ? "solver"
                              : call.routine == Routine::sparseProduct    ? "sparse"
                                                                          : "blas";
  const std::optional<std::string>& allowed = device.gpu.settings.allowedLibraries;
  if (!allowed || allowed->find(library) != std::string::npos) return;
  device.fail(job.work.place, cudaErrorNotPermitted, FindingKind::invalidCall,
              phrase("this lab does not allow {}", "cu" + library), phrase("write the kernel yourself"));
}

void requireSaneSizes(const gpulab_sim::ArrayOperand& operand) {
  constexpr double mostElements = 1e11;
  const auto [rows, columns, layers] = operand.extent;
  require(std::min({rows, columns, layers}) >= 0 && std::max({rows, columns, layers}) <= INT32_MAX &&
          std::max(1.0, 1.0 * rows) * std::max(1.0, 1.0 * columns) * std::max(1.0, 1.0 * layers) < mostElements);
  require(!operand.mayBePageable || (columns == 1 && layers == 1 && operand.stride[0] == 1));
}

BatchItem placeItem(Device& device, const Job& job, const LibraryWork& call, std::int64_t number,
                    std::vector<Allocation*>& pointerArrays) {
  static const auto isZero = mathFunction<decltype(gpulabSimIsZero)>(device, "gpulabSimIsZero");
  BatchItem item;
  for (const auto& input : call.inputs) {
    const PlacedOperand* factor =
        input.factor >= 0 && input.factor < std::ssize(item.inputs) ? &item.inputs[input.factor] : nullptr;
    const bool isIgnored = factor != nullptr && factor->operand->triangle == gpulab_sim::Triangle::both &&
                           isZero(*factor->operand, factor->data());
    item.inputs.push_back(isIgnored ? PlacedOperand{&input} : placeOperand(device, job, input, number, pointerArrays));
  }
  for (const auto& output : call.outputs)
    item.outputs.push_back(placeOperand(device, job, output, number, pointerArrays));
  return item;
}

// The origin of the first unset element of the inputs, or `defined`. As in a kernel, it is reported only if a result
// that depends on it is used.
OriginId firstUnsetInput(Device& device, const Job& job, const BatchItem& item) {
  for (const PlacedOperand& input : item.inputs) {
    const ByteStates* states = input.buffer != nullptr ? input.buffer->states.get() : nullptr;
    if (states == nullptr || states->areAllDefined() || input.buffer->faultReported) continue;
    std::optional<std::size_t> first;
    input.forEachRun([&](std::size_t offset, std::size_t bytes) {
      const std::size_t found = first ? offset + bytes : states->find(offset, offset + bytes, false);
      if (found != offset + bytes) first = found;
    });
    if (!first) continue;
    if (states->at(*first) != neverWritten) return states->at(*first);
    const Region region = regionOf(*input.buffer);
    const std::size_t bytes = elementBytes(input.operand->type);
    return device.origins.add({FindingKind::uninitialized,
                               Severity::error,
                               phrase("{} reads {}, which nothing has written", job.name,
                                      describeElement(region, static_cast<std::int64_t>(*first), bytes)),
                               {{job.work.place, phrase("it is in the argument {}", '`' + input.operand->name + '`')}},
                               phrase("fill every input before the call; a result is an input too, unless beta is 0"),
                               {describeRegion(region, bytes)}},
                              ++device.gpu.passes, 0);
  }
  return defined;
}

[[noreturn]] void rejectCall(Device& device, const Job& job, const LibraryWork& call, const math::CallMemory& memory) {
  if (!memory.badIndex) throw BadOperand{cudaErrorInvalidValue};
  const auto [input, position, value, least, most] = *memory.badIndex;
  device.queue.report(
      {{FindingKind::outOfBounds,
        Severity::error,
        phrase("{} finds {} in {}, which must be from {} to {}", job.name, value,
               fmt::format("{}[{}]", call.inputs[input].name, position), least, most),
        {{job.work.place, {}}},
        phrase("check the order of the index arrays, their base, and that they were copied to the device")}});
  throw BadOperand{cudaSuccess};
}

void computeItem(Device& device, const Job& job, const LibraryWork& call, const BatchItem& item) {
  static const auto compute = mathFunction<decltype(gpulabSimCompute)>(device, "gpulabSimCompute");
  math::CallMemory memory;
  for (const PlacedOperand& input : item.inputs) memory.inputs.push_back(input.data());
  std::deque<std::vector<std::byte>> pageable;
  for (const PlacedOperand& output : item.outputs) {
    pageable.emplace_back(output.buffer == nullptr ? output.operand->size() * elementBytes(output.operand->type) : 0);
    memory.outputs.push_back(output.buffer != nullptr ? output.data() : pageable.back().data());
  }
  const OriginId origin = device.gpu.settings.checks ? firstUnsetInput(device, job, item) : defined;
  if (origin != defined) {
    memory.isUnset = [&](std::size_t position, std::int64_t offset) {
      const PlacedOperand& input = item.inputs[position];
      const std::size_t begin = input.offset() + offset, end = begin + elementBytes(input.operand->type);
      return input.buffer->states != nullptr && input.buffer->states->find(begin, end, false) != end;
    };
  }
  if (!compute(call, memory)) rejectCall(device, job, call, memory);

  for (std::size_t at = 0; at < item.outputs.size(); ++at) {
    const PlacedOperand& output = item.outputs[at];
    if (!pageable[at].empty()) device.host.write(output.start, pageable[at], job.work.place);
    if (output.buffer == nullptr || output.buffer->states == nullptr) continue;
    output.forEachRun(
        [&](std::size_t offset, std::size_t bytes) { output.buffer->states->fill(offset, bytes, defined); });
  }
  for (const auto& [position, offset] : memory.unsetOutputs) {
    const PlacedOperand& output = item.outputs[position];
    if (output.buffer == nullptr || output.buffer->states == nullptr) {  // The host can see it at once.
      return device.queue.report({device.origins.describe(origin)});
    }
    output.buffer->states->fill(output.offset() + offset, elementBytes(output.operand->type), origin | computedFlag);
  }
}

std::uint64_t bytesUsed(const std::vector<PlacedOperand>& operands) {
  std::uint64_t bytes = 0;
  for (const PlacedOperand& placed : operands) {
    if (placed.buffer != nullptr) bytes += placed.operand->size() * elementBytes(placed.operand->type);
  }
  return bytes;
}

report::Counters workOf(const LibraryWork& call, const BatchItem& item) {
  report::Counters work;
  work.bytesRead = call.batch * bytesUsed(item.inputs);
  work.bytesWritten = call.batch * bytesUsed(item.outputs);
  const gpulab_sim::ArrayOperand& data = call.routine <= Routine::solution ? call.inputs.at(1) : call.outputs[0];
  const auto results = static_cast<double>(call.outputs[0].size());
  const bool isComplex = data.type == ElementType::complex32 || data.type == ElementType::complex64;
  double flopsPerResult = 0;  // The others are limited by memory.
  if (call.routine == Routine::product || call.routine == Routine::solution) {
    flopsPerResult =
        static_cast<double>(data.extent[1]) * (call.routine == Routine::product ? 2 : 1) * (isComplex ? 4 : 1);
  } else if (isFactorisation(call.routine)) {
    flopsPerResult = static_cast<double>(data.extent[0]) * (isComplex ? 4 : 1);
  } else if (call.routine == Routine::forwardTransform || call.routine == Routine::inverseTransform) {
    flopsPerResult = 5 * std::log2(std::max(results, 1.0));
  }
  const auto flops = static_cast<std::uint64_t>(static_cast<double>(call.batch) * results * flopsPerResult);
  if (data.type == ElementType::f64 || data.type == ElementType::complex64) {
    work.fp64Flops = flops;
  } else if (elementBytes(data.type) < 4 || call.mayUseTensorCores) {
    work.tensorFlops = flops * elementBytes(data.type) / 2;  // The tensor cores' rate is given for 16 bits.
  } else {
    work.fp32Flops = flops;
  }
  return work;
}

}  // namespace

void prepare(Device& device, Job& job, const LibraryWork& call) {
  requireAllowed(device, job, call);
  require(call.batch > 0 && call.batch <= INT32_MAX && !call.outputs.empty() &&
          (call.routine > Routine::solution || call.inputs.size() > 1));
  job.kind = JobKind::kernel;
  job.name = call.name;
  for (const auto* operands : {&call.inputs, &call.outputs}) {
    for (const gpulab_sim::ArrayOperand& operand : *operands) {
      requireSaneSizes(operand);
      require(operands == &call.inputs || operand.isInMemory());
      const Allocation* buffer = operand.isInMemory() ? device.gpu.memory.containing(operand.start) : nullptr;
      if (buffer != nullptr && buffer->isHostVisible())
        job.hostRanges.push_back({buffer->begin, buffer->bytes, operands == &call.outputs});
    }
  }
}

void perform(Device& device, Job& job, const LibraryWork& call) try {
  std::vector<BatchItem> items;
  std::vector<Allocation*> read, written;
  bool givesPageableResult = false;
  for (std::int64_t number = 0; number < call.batch; ++number) {
    const BatchItem& item = items.emplace_back(placeItem(device, job, call, number, read));
    for (const auto* operands : {&item.inputs, &item.outputs}) {
      const bool writes = operands == &item.outputs;
      for (const PlacedOperand& placed : *operands) {
        givesPageableResult |= writes && placed.buffer == nullptr;
        if (placed.buffer != nullptr) (writes ? written : read).push_back(placed.buffer);
        if (!job.mayOverlap) continue;
        placed.forEachRun([&](std::size_t offset, std::size_t bytes) {
          addRange(job.footprint, *placed.buffer, placed.buffer->begin + offset, bytes, writes);
        });
      }
    }
  }
  for (std::vector<Allocation*>* buffers : {&read, &written}) {
    std::ranges::sort(*buffers);
    buffers->erase(std::unique(buffers->begin(), buffers->end()), buffers->end());
  }
  if (!device.repeats.isRepeated(call, read, written) || givesPageableResult) {
    for (const BatchItem& item : items) computeItem(device, job, call, item);
  }
  if (device.clock) device.clock->timeLibraryCall(job, workOf(call, items[0]));
} catch (const BadOperand& bad) {
  device.stickyErrors[job.work.device] = bad.stickyError;
  for (const gpulab_sim::ArrayOperand& output : call.outputs) {
    if (Allocation* buffer = device.gpu.memory.nearest(output.start)) buffer->faultReported = true;
  }
}

}  // namespace gpulab::sim
