#include "device/unwritten_results.h"

#include <algorithm>

#include "base/language/phrase.h"
#include "observers/describe.h"

namespace gpulab::sim {
namespace {

// If a buffer's element type is not known, a run of up to this many unwritten bytes is assumed to be struct padding.
constexpr std::size_t longestPadding = 15;

}  // namespace

std::size_t UnwrittenResults::elementBytes() const {
  const DataType* type = innermostElement(buffer.type);
  return type != nullptr && type->bytes != 0 ? type->bytes : 1;
}

bool UnwrittenResults::carriesData(std::size_t offset) const {
  if (buffer.pitch != 0 && offset % buffer.pitch >= buffer.rowBytes) return false;
  const DataType* type = innermostElement(buffer.type);
  return type == nullptr || type->bytes == 0 || !isPadding(*type, offset % type->bytes);
}

void UnwrittenResults::scan(std::size_t offset, std::size_t bytes) {
  if (buffer.states == nullptr || buffer.faultReported) return;
  const ByteStates& states = *buffer.states;
  const std::size_t end = offset + bytes;
  for (std::size_t gap = states.find(offset, end, false); gap != end;) {
    const std::size_t gapEnd = states.find(gap, end, true), length = gapEnd - gap;
    const bool mayBePadding =
        buffer.type == nullptr && (states.at(gap) & computedFlag) == 0 && length <= longestPadding && length < bytes;
    for (std::size_t at = gap; at < gapEnd && !mayBePadding; ++at) {
      if (at / elementBytes() == lastElement || !carriesData(at)) continue;
      // Prefer to report a stored undefined value over a byte that was never written, because its origin names a line.
      if (count++ == 0 || (states.at(first) == neverWritten && states.at(at) != neverWritten)) first = at;
      lastElement = at / elementBytes();
    }
    gap = states.find(gapEnd, end, false);
  }
}

std::optional<Finding> UnwrittenResults::finding(const Place& copy, Origins& origins) const {
  if (count == 0) return std::nullopt;
  const Region region = regionOf(buffer);
  const Phrase element = describeElement(region, static_cast<std::int64_t>(first), 0);
  if (buffer.states->at(first) != neverWritten) {
    Finding finding = origins.describe(buffer.states->at(first));
    finding.locations.push_back({copy, phrase("it reaches the host here, in {}", element)});
    finding.count = count;
    return finding;
  }
  const Phrase amount = countOf(count, buffer.type != nullptr ? "element" : "byte");
  return Finding{
      FindingKind::uninitialized,
      Severity::error,
      phrase("a copy brings the host {} that nothing has written", amount),
      {{copy, phrase("the first is {}", element)}},
      phrase("make the kernel write every element that is copied back, or clear the buffer first with cudaMemset"),
      {describeRegion(region, 0)}};
}

}  // namespace gpulab::sim
