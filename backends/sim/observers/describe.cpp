#include "observers/describe.h"

#include <fmt/core.h>

#include "base/language/phrase.h"

namespace gpulab::sim {
namespace {

// A buffer's type is that of its elements, and a variable's is its own.
bool isVariable(const Region& region) { return region.allocation == nullptr || region.allocation->isVariable; }

bool isSingleValue(const Region& region) {
  return isVariable(region) && region.type != nullptr && region.type->kind != DataType::Kind::array;
}

std::size_t elementBytes(const Region& region, std::size_t accessBytes) {
  const DataType* element = innermostElement(region.type);
  return element != nullptr && element->bytes != 0 ? element->bytes : accessBytes;
}

Phrase nounFor(const Region& region) {
  if (region.isDynamicShared) return phrase("the dynamic shared memory");
  switch (region.kind) {
    case RegionKind::shared: return isSingleValue(region) ? phrase("a shared variable") : phrase("a shared array");
    case RegionKind::local:
      return isSingleValue(region) || region.name.empty() ? phrase("a local variable") : phrase("a local array");
    case RegionKind::constant: return isSingleValue(region) ? phrase("a constant") : phrase("a constant array");
    case RegionKind::parameter: return phrase("the kernel's arguments");
    default: break;
  }
  if (isVariable(region)) return isSingleValue(region) ? phrase("a device variable") : phrase("a device array");
  const MemoryKind kind = region.allocation->kind;
  return kind == MemoryKind::managed  ? phrase("a managed buffer")
         : kind > MemoryKind::managed ? phrase("a pinned host buffer")
                                      : phrase("a device buffer");
}

}  // namespace

Phrase describeElement(const Region& region, std::int64_t offset, std::size_t accessBytes) {
  const std::size_t bytes = elementBytes(region, accessBytes);
  if (bytes == 0)
    return phrase("byte {} of {}", offset, region.name.empty() ? nounFor(region) : std::string(region.name));
  if (region.name.empty()) {
    if (region.kind == RegionKind::local) return nounFor(region);
    return phrase("element {} of {}", elementIndex(offset, bytes), nounFor(region));
  }
  if (isSingleValue(region) && static_cast<std::size_t>(offset) < region.bytes) {
    for (const DataType::Member& member : region.type->members) {
      const bool isInside = offset - member.offset < member.type->bytes;
      if (isInside && !member.name.empty()) return fmt::format("{}.{}", region.name, member.name);
    }
    return fmt::format("`{}`", region.name);
  }
  if (region.type == nullptr || region.type->kind != DataType::Kind::array) {
    return fmt::format("{}[{}]", region.name, elementIndex(offset, bytes));
  }
  const DataType rows{DataType::Kind::array, region.bytes, region.type, {}};
  return std::string(region.name) + subscriptsOf(isVariable(region) ? *region.type : rows, offset);
}

Note describeRegion(const Region& region, std::size_t accessBytes) {
  const std::size_t bytes = elementBytes(region, accessBytes);
  Phrase size = countOf(region.bytes, "byte");
  if (bytes != 0 && !isSingleValue(region)) size = phrase("{} ({})", countOf(region.bytes / bytes, "element"), size);
  const Phrase subject = region.name.empty() ? phrase("it") : fmt::format("`{}`", region.name);
  if (region.isDynamicShared) return {phrase("{} is dynamic shared memory, and the launch gives it {}", subject, size)};
  if (isVariable(region)) return {phrase("{} is {} of {}", subject, nounFor(region), size)};
  return {phrase("{} is {} of {}", subject, nounFor(region), size), translatable("{}, allocated at {}"),
          region.allocation->allocatedAt};
}

std::vector<Note> describeLifetime(Allocation& allocation, std::size_t accessBytes) {
  std::vector<Note> notes{describeRegion(regionOf(allocation), accessBytes)};
  if (allocation.freed || allocation.freeIsQueued)
    notes.push_back({phrase("it was freed"), translatable("{} at {}"), allocation.freedAt});
  return notes;
}

void explainFreed(Finding& finding, const Allocation& allocation) {
  finding.locations.push_back({allocation.freedAt, phrase("it is freed here")});
  finding.locations.push_back(
      {.place = allocation.freedAt, .label = phrase("the destructor runs here"), .isBeyondDestructor = true});
  finding.subject = allocation.begin;
}

bool explainUnset(Finding& finding, const Region& region, std::size_t offset, std::size_t accessBytes) {
  if (region.kind != RegionKind::local) finding.notes = {describeRegion(region, accessBytes)};
  const Allocation* buffer = region.allocation;
  if (buffer == nullptr) {
    finding.help = region.kind == RegionKind::local
                       ? phrase("give the variable a value where it is declared, such as `float sum = 0;`")
                       : phrase(
                             "shared memory starts with whatever was there before: write it, call __syncthreads(), and "
                             "then read it");
    return false;
  }
  if (buffer->pitch != 0 && offset % buffer->pitch >= buffer->rowBytes) {
    finding.locations.push_back(
        {buffer->allocatedAt, phrase("this gives rows a pitch of {}", countOf(buffer->pitch, "byte"))});
    finding.help =
        phrase("that is the padding after a row: row y starts at `(char*)data + y * pitch`, and not at y * width");
    return true;
  }
  if (buffer->shortWrite && offset >= buffer->shortWrite->bytes) {
    finding.locations.push_back(
        {buffer->shortWrite->place,
         phrase("this sets only the first {} of {}", countOf(buffer->shortWrite->bytes, "byte"), buffer->bytes)});
    finding.help = phrase("sizes are in bytes: use the same n * sizeof(element) to allocate, to fill and to copy");
    return true;
  }
  finding.help = region.kind == RegionKind::constant ? phrase("set it with cudaMemcpyToSymbol before the launch")
                 : buffer->isHostVisible()
                     ? phrase("new managed or pinned memory is not cleared: give it a value before it is used")
                 : buffer->kind == MemoryKind::array ? phrase("copy the data to the array before the launch")
                                                     : phrase(
                                                           "cudaMalloc does not clear memory: set it first with "
                                                           "cudaMemset or cudaMemcpy, or write it in a kernel");
  return false;
}

void explainNullPointer(Finding& finding, const Gpu& gpu) {
  if (!gpu.failedAllocation) return;
  const std::uint64_t bytes = gpu.failedAllocation->bytes;
  finding.locations.push_back(
      {gpu.failedAllocation->place, phrase("this allocation of {} fails", countOf(bytes, "byte"))});
  finding.help =
      static_cast<std::int64_t>(bytes) < 0
          ? phrase("the size was a negative int, as after an overflow: multiply as size_t, and check the call's result")
          : phrase("ask for less memory, and check the call's result");
}

Phrase helpToReach(const Allocation& allocation, int device) {
  if (allocation.pool != 0) {
    return phrase("call cudaSetDevice({}) first, or open the buffer's pool to device {} with cudaMemPoolSetAccess",
                  allocation.device, device);
  }
  return phrase("call cudaSetDevice({0}) first, or call cudaDeviceEnablePeerAccess({0}, 0) while device {1} is current",
                allocation.device, device);
}

}  // namespace gpulab::sim
