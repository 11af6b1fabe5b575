// Copies and fills: their checks, and what they do when they run.

#include "base/language/language.h"
#include "checks/describe.h"
#include "checks/unwritten_results.h"
#include "runtime/make_work.h"

namespace gpulab::sim {
namespace {

std::size_t spanOf(const Strided& side, const cudaExtent& extent) {
  return (extent.depth - 1) * side.slicePitch + (extent.height - 1) * side.pitch + extent.width;
}

bool isOnDevice(const Allocation* buffer) { return buffer != nullptr && !buffer->isHostVisible(); }

template <class Visit>
void forEachRow(const cudaExtent& extent, Visit visit) {
  for (std::size_t slice = 0; slice < extent.depth; ++slice) {
    for (std::size_t row = 0; row < extent.height; ++row) {
      visit([=](const Strided& side) { return side.start + slice * side.slicePitch + row * side.pitch; });
    }
  }
}

std::byte* dataAt(Allocation* buffer, Address address) {
  return buffer != nullptr ? buffer->data + (address - buffer->begin) : reinterpret_cast<std::byte*>(address);
}

std::uint8_t* stateAt(Allocation* buffer, Address address) {
  return buffer != nullptr && buffer->state != nullptr ? buffer->state + (address - buffer->begin) : nullptr;
}

// The buffer that one side lies in, or null for pageable memory.
Allocation* checkSide(Runtime& runtime, const Strided& side, const cudaExtent& extent, std::string_view role) {
  if (extent.height > 1 && side.pitch < extent.width) {
    runtime.fail(cudaErrorInvalidPitchValue, FindingKind::InvalidCopy,
                 tr("the {}'s pitch of {} is less than a row of {}", translated(role), countOf(side.pitch, "byte"),
                    extent.width),
                 tr("the pitch and the width are both in bytes; for a host array the pitch is its width"));
  }
  Allocation* buffer = runtime.device.memory.nearest(side.start);
  if (buffer == nullptr) {
    if (crossesStackFrames(side.start, spanOf(side, extent))) {
      runtime.fail(cudaErrorInvalidValue, FindingKind::InvalidCopy,
                   tr("the {} is a local variable, and much smaller than {}", translated(role),
                      countOf(spanOf(side, extent), "byte")),
                   tr("pass a pointer as it is, without &, and make an array as large as the copy"));
    }
    if (isMappedOnHost(reinterpret_cast<void*>(side.start))) return nullptr;
    runtime.fail(cudaErrorInvalidValue, FindingKind::InvalidCopy,
                 side.start == 0 ? tr("the {} is a null pointer", translated(role))
                                 : tr("the {} is not in any buffer", translated(role)),
                 tr("allocate it first, and check that the allocation succeeded"));
  }
  if (buffer->freed) {
    runtime.fail(cudaErrorInvalidValue, FindingKind::UseAfterFree,
                 tr("the {} has already been freed", translated(role)),
                 tr("free a buffer only after the last copy that uses it"), describeLifetime(*buffer, 0));
  }
  if (buffer->holds(side.start, spanOf(side, extent))) return buffer;
  if (buffer->guardBytes == 0 && buffer->isHostVisible() && !buffer->isVariable) return nullptr;  // Partly registered.
  runtime.fail(cudaErrorInvalidValue, FindingKind::InvalidCopy,
               tr("{} from byte {} on do not fit the {}", countOf(spanOf(side, extent), "byte"),
                  static_cast<std::int64_t>(side.start - buffer->begin), translated(role)),
               tr("sizes are in bytes: use the same n * sizeof(element) to allocate and to copy"),
               describeLifetime(*buffer, 0));
}

void checkDirection(Runtime& runtime, cudaMemcpyKind kind, const Allocation* to, const Allocation* from) {
  static constexpr std::string_view names[] = {"HostToHost", "HostToDevice", "DeviceToHost", "DeviceToDevice"};
  require(kind >= cudaMemcpyHostToHost && kind <= cudaMemcpyDefault, cudaErrorInvalidMemcpyDirection);
  if (kind == cudaMemcpyDefault) return;
  const bool toDevice = (kind & cudaMemcpyHostToDevice) != 0;
  const bool fromDevice = (kind & cudaMemcpyDeviceToHost) != 0;
  const bool fails = (toDevice && to == nullptr) || (fromDevice && from == nullptr);
  if (!fails && (toDevice || !isOnDevice(to)) && (fromDevice || !isOnDevice(from))) return;
  const auto where = [](const Allocation* buffer) { return isOnDevice(buffer) ? tr("device") : tr("host"); };
  std::string message =
      tr("the copy says cudaMemcpy{}, but its source is in {} memory and its destination in {} memory", names[kind],
         where(from), where(to));
  std::string help =
      tr("the destination comes first, and pointers go without &: cudaMemcpy(to, from, bytes, direction)");
  if (fails) runtime.fail(cudaErrorInvalidValue, FindingKind::InvalidCopy, std::move(message), std::move(help));
  // CUDA calls this undefined, but goes by the pointers.
  runtime.reporter.report(
      {FindingKind::InvalidCopy, Severity::Warning, std::move(message), {{currentHostPlace(), ""}}, std::move(help)});
}

// A buffer can be freed in one stream while a copy waits in another.
bool isStillThere(Runtime& runtime, const Job& job, Allocation* buffer) {
  if (buffer == nullptr || !buffer->freed) return true;
  runtime.reporter.report({FindingKind::UseAfterFree,
                           Severity::Error,
                           tr("a {} uses a buffer that has been freed", translated(job.work.name)),
                           {{job.work.place, ""}},
                           tr("free a buffer only after the last copy that uses it"),
                           describeLifetime(*buffer, 0)});
  return false;
}

void performCopy(Runtime& runtime, Job& job, const Copy& copy, Allocation* to, Allocation* from) {
  if (!isStillThere(runtime, job, to) || !isStillThere(runtime, job, from)) return;
  const std::size_t width = copy.extent.width;
  std::optional<UnwrittenResults> unwritten;
  if (isOnDevice(from) && !isOnDevice(to) && runtime.device.settings.checks) unwritten.emplace(*from);
  if (to != nullptr && from != nullptr) {
    to->excused |= from->excused;
    if (to->type == nullptr) to->type = from->type;
  }
  Footprint reads;
  runtime.copyInProgress = &job.work.place;
  forEachRow(copy.extent, [&](auto rowOf) {
    const Address target = rowOf(copy.to);
    const Address source = rowOf(copy.from);
    std::memmove(dataAt(to, target), dataAt(from, source), width);
    if (std::uint8_t* state = stateAt(to, target)) {
      stateAt(from, source) != nullptr ? std::memmove(state, stateAt(from, source), width)
                                       : std::memset(state, defined, width);
    }
    if (unwritten) unwritten->scan(source - from->begin, width);
    if (job.mayOverlap && to != nullptr) addRange(job.footprint, *to, target, width, true);
    if (job.mayOverlap && from != nullptr) addRange(reads, *from, source, width, false);
  });
  runtime.copyInProgress = nullptr;
  std::ranges::move(reads, std::back_inserter(job.footprint));
  if (!unwritten) return;
  if (auto finding = unwritten->finding(job.work.place, runtime.device.origins))
    runtime.queue.report({std::move(*finding)});
}

void addHostRange(Work& work, const Allocation* buffer, const Strided& side, const cudaExtent& extent, bool isWritten) {
  if (buffer != nullptr && buffer->isHostVisible())
    work.hostRanges.push_back({side.start, spanOf(side, extent), isWritten});
}

Work doNothing(std::string name) {
  return {WorkKind::CopyOnHost, std::move(name), currentHostPlace(), [](Job&) {}};
}

// What a failed call should have written is missing later, which is no news.
void excuse(Runtime& runtime, Address address) {
  if (Allocation* buffer = runtime.device.memory.nearest(address)) buffer->excused = true;
}

}  // namespace

Work makeCopy(Runtime& runtime, Copy copy, bool staged) {
  const cudaExtent extent = copy.extent;
  if (extent.width == 0 || extent.height == 0 || extent.depth == 0) return doNothing(translatable("empty copy"));
  Allocation* to = nullptr;
  Allocation* from = nullptr;
  try {
    to = checkSide(runtime, copy.to, extent, translatable("destination"));
    from = checkSide(runtime, copy.from, extent, translatable("source"));
    checkDirection(runtime, copy.kind, to, from);
  } catch (const ApiError&) {
    excuse(runtime, copy.to.start);
    excuse(runtime, copy.from.start);
    throw;
  }

  Work work;
  work.kind = isOnDevice(to) ? (isOnDevice(from) ? WorkKind::CopyOnDevice : WorkKind::CopyToDevice)
                             : (isOnDevice(from) ? WorkKind::CopyToHost : WorkKind::CopyOnHost);
  work.name = translatable("copy");
  work.place = currentHostPlace();
  work.bytes = extent.width * extent.height * extent.depth;
  work.pageable = to == nullptr || from == nullptr;
  addHostRange(work, to, copy.to, extent, true);
  addHostRange(work, from, copy.from, extent, false);
  std::shared_ptr<std::vector<std::byte>> stage;
  if (staged && from == nullptr) {
    runtime.copyInProgress = &work.place;
    const std::byte* source = dataAt(nullptr, copy.from.start);
    stage = std::make_shared<std::vector<std::byte>>(source, source + spanOf(copy.from, extent));
    runtime.copyInProgress = nullptr;
    copy.from.start = addressOf(stage->data());
  }
  work.run = [&runtime, copy, stage, hasTo = to != nullptr, hasFrom = from != nullptr](Job& job) {
    MemoryMap& memory = runtime.device.memory;
    performCopy(runtime, job, copy, hasTo ? memory.nearest(copy.to.start) : nullptr,
                hasFrom ? memory.nearest(copy.from.start) : nullptr);
  };
  return work;
}

Work makeFill(Runtime& runtime, const cudaMemsetParams& fill) {
  require(fill.elementSize == 1 || fill.elementSize == 2 || fill.elementSize == 4);
  const Strided side{addressOf(fill.dst), fill.pitch, 0};
  const cudaExtent extent{fill.width * fill.elementSize, fill.height, 1};
  if (extent.width == 0 || extent.height == 0) return doNothing(translatable("empty memset"));
  const Allocation* target = nullptr;
  try {
    target = checkSide(runtime, side, extent, translatable("destination"));
  } catch (const ApiError&) {
    excuse(runtime, side.start);
    throw;
  }
  if (target == nullptr) {
    runtime.fail(cudaErrorInvalidValue, FindingKind::InvalidCopy, tr("cudaMemset is given ordinary host memory"),
                 tr("pass the pointer from cudaMalloc; for host memory, use memset"));
  }
  Work work{WorkKind::Memset, translatable("memset"), currentHostPlace(), nullptr, {}, extent.width * extent.height};
  addHostRange(work, target, side, extent, true);
  work.run = [&runtime, fill, side, extent](Job& job) {
    Allocation* buffer = runtime.device.memory.nearest(side.start);
    if (!isStillThere(runtime, job, buffer)) return;
    forEachRow(extent, [&](auto rowOf) {
      std::byte* row = dataAt(buffer, rowOf(side));
      std::memset(row, static_cast<int>(fill.value), extent.width);
      for (std::size_t at = 0; at < extent.width && fill.elementSize > 1; at += fill.elementSize) {
        std::memcpy(row + at, &fill.value, fill.elementSize);
      }
      if (std::uint8_t* state = stateAt(buffer, rowOf(side))) std::memset(state, defined, extent.width);
      if (job.mayOverlap) addRange(job.footprint, *buffer, rowOf(side), extent.width, true);
    });
  };
  return work;
}

}  // namespace gpulab::sim
