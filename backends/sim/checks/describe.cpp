#include "checks/describe.h"

#include <fmt/core.h>

#include "base/language/language.h"

namespace gpulab::sim {
namespace {

// A buffer's type is that of its elements, and a variable's is its own.
bool isVariable(const Region& region) { return region.allocation == nullptr || region.allocation->isVariable; }

bool isSingleValue(const Region& region) {
  return isVariable(region) && region.type != nullptr && region.type->kind != DataType::Kind::Array;
}

std::size_t elementBytes(const Region& region, std::size_t accessBytes) {
  const DataType* element = innermostElement(region.type);
  return element != nullptr && element->bytes != 0 ? element->bytes : accessBytes;
}

std::string nounFor(const Region& region) {
  if (region.isDynamicShared) return tr("the dynamic shared memory");
  switch (region.kind) {
    case RegionKind::Shared: return isSingleValue(region) ? tr("a shared variable") : tr("a shared array");
    case RegionKind::Local:
      return isSingleValue(region) || region.name.empty() ? tr("a local variable") : tr("a local array");
    case RegionKind::Constant: return isSingleValue(region) ? tr("a constant") : tr("a constant array");
    case RegionKind::Parameter: return tr("the kernel's arguments");
    default: break;
  }
  if (isVariable(region)) return isSingleValue(region) ? tr("a device variable") : tr("a device array");
  const MemoryKind kind = region.allocation->kind;
  return kind == MemoryKind::Managed  ? tr("a managed buffer")
         : kind > MemoryKind::Managed ? tr("a pinned host buffer")
                                      : tr("a device buffer");
}

}  // namespace

std::string countOf(std::uint64_t count, std::string_view noun) { return trCount(std::to_string(count), noun); }

std::string describeElement(const Region& region, std::int64_t offset, std::size_t accessBytes) {
  const std::size_t bytes = elementBytes(region, accessBytes);
  if (bytes == 0) return tr("byte {} of {}", offset, region.name.empty() ? nounFor(region) : region.name);
  if (region.name.empty()) {
    if (region.kind == RegionKind::Local) return nounFor(region);
    return tr("element {} of {}", elementIndex(offset, bytes), nounFor(region));
  }
  if (isSingleValue(region) && static_cast<std::size_t>(offset) < region.bytes) {
    for (const DataType::Member& member : region.type->members) {
      const bool isInside = offset - member.offset < member.type->bytes;
      if (isInside && !member.name.empty()) return fmt::format("{}.{}", region.name, member.name);
    }
    return fmt::format("`{}`", region.name);
  }
  if (region.type == nullptr || region.type->kind != DataType::Kind::Array) {
    return fmt::format("{}[{}]", region.name, elementIndex(offset, bytes));
  }
  const DataType rows{DataType::Kind::Array, region.bytes, region.type, {}};
  return std::string(region.name) + subscriptsOf(isVariable(region) ? *region.type : rows, offset);
}

Note describeRegion(const Region& region, std::size_t accessBytes) {
  const std::size_t bytes = elementBytes(region, accessBytes);
  std::string size = countOf(region.bytes, "byte");
  if (bytes != 0 && !isSingleValue(region)) size = tr("{} ({})", countOf(region.bytes / bytes, "element"), size);
  const std::string subject = region.name.empty() ? tr("it") : fmt::format("`{}`", region.name);
  if (region.isDynamicShared) return {tr("{} is dynamic shared memory, and the launch gives it {}", subject, size)};
  if (isVariable(region)) return {tr("{} is {} of {}", subject, nounFor(region), size)};
  return {tr("{} is {} of {}", subject, nounFor(region), size), translatable("{}, allocated at {}"),
          region.allocation->allocatedAt};
}

std::vector<Note> describeLifetime(Allocation& allocation, std::size_t accessBytes) {
  std::vector<Note> notes{describeRegion(regionOf(allocation), accessBytes)};
  if (allocation.freed || allocation.freeIsQueued)
    notes.push_back({tr("it was freed"), translatable("{} at {}"), allocation.freedAt});
  return notes;
}

}  // namespace gpulab::sim
