#include "device/unwritten_results.h"

#include <algorithm>

#include "base/language/phrase.h"
#include "machine/unset_pattern.h"
#include "observers/describe.h"

namespace gpulab::sim {
namespace {

// If a buffer's element type is not known, a run of up to this many unwritten bytes is assumed to be struct padding.
constexpr std::size_t longestPadding = 15;
constexpr std::size_t mostLooseBytesOfACopy = 1 << 14, mostDeliveries = 64;

Phrase nothingHasWritten(Allocation& buffer, std::size_t offset) {
  return phrase("the host uses {}, which nothing has written",
                describeElement(regionOf(buffer), static_cast<std::int64_t>(offset), 0));
}

Finding inHostVisibleBuffer(Allocation& buffer, std::size_t offset, Origins& origins) {
  if (buffer.unsetOrigin != neverWritten) return origins.describe(buffer.unsetOrigin);
  Finding finding{FindingKind::uninitialized, Severity::error, nothingHasWritten(buffer, offset), {}, {}};
  explainUnset(finding, regionOf(buffer), offset, 0);
  return finding;
}

}  // namespace

std::size_t UnwrittenResults::elementBytes() const {
  const DataType* type = innermostElement(buffer.type);
  return type != nullptr && type->bytes != 0 ? type->bytes : 1;
}

bool UnwrittenResults::carriesData(std::size_t offset) const {
  const DataType* type = innermostElement(buffer.type);
  return type == nullptr || type->bytes == 0 || !isPadding(*type, offset % type->bytes);
}

void UnwrittenResults::markRun(std::size_t begin, std::size_t end, Address target) {
  if (begin == end) return;
  fillWithUnsetPattern({buffer.data + begin, end - begin}, target);
  const Address targetEnd = target + (end - begin);
  const Address wordsBegin = std::min(target + -target % unsetWordBytes, targetEnd);
  const Address wordsEnd = std::max(targetEnd - targetEnd % unsetWordBytes, wordsBegin);
  if (looseBytes.size() > mostLooseBytesOfACopy) return;
  for (Address at = target; at < wordsBegin; ++at) looseBytes.push_back(at);
  for (Address at = wordsEnd; at < targetEnd; ++at) looseBytes.push_back(at);
}

void UnwrittenResults::scan(std::size_t offset, std::size_t bytes, std::optional<Address> target) {
  if (buffer.states == nullptr || buffer.faultReported || buffer.kind == MemoryKind::constant) return;
  const ByteStates& states = *buffer.states;
  const DataType* type = innermostElement(buffer.type);
  const bool hasNoPadding = type == nullptr || type->kind == DataType::Kind::scalar;
  const std::size_t end = offset + bytes;
  for (std::size_t gap = states.find(offset, end, false); gap != end;) {
    const std::size_t gapEnd = states.find(gap, end, true), length = gapEnd - gap;
    const bool mayBePadding =
        buffer.type == nullptr && (states.at(gap) & computedFlag) == 0 && length <= longestPadding && length < bytes;
    for (std::size_t at = gap; at < gapEnd && !mayBePadding; ++at) {
      const std::size_t runStart = at;
      while (at < gapEnd && (hasNoPadding || carriesData(at))) at = hasNoPadding ? gapEnd : at + 1;
      if (at == runStart) continue;
      // Prefer to report a stored undefined value over a byte that was never written, because its origin names a line.
      if (count == 0 || (firstOrigin == neverWritten && states.at(runStart) != neverWritten))
        firstOrigin = states.at(first = runStart);
      count +=
          (at - 1) / elementBytes() - runStart / elementBytes() + (runStart / elementBytes() != lastElement ? 1 : 0);
      lastElement = (at - 1) / elementBytes();
      if (target) markRun(runStart, at, *target + (runStart - offset));
    }
    gap = states.find(gapEnd, end, false);
  }
}

Finding UnwrittenResults::finding(const Place& copy, Origins& origins) const {
  const Region region = regionOf(buffer);
  if (firstOrigin != neverWritten) {
    Finding finding = origins.describe(firstOrigin);
    const Phrase element = describeElement(region, static_cast<std::int64_t>(first), 0);
    finding.locations.push_back({copy, phrase("it reaches the host here, in {}", element)});
    finding.count = count;
    return finding;
  }
  const Phrase amount = countOf(count, buffer.type != nullptr ? "element" : "byte");
  Finding finding{FindingKind::uninitialized,
                  Severity::error,
                  nothingHasWritten(buffer, first),
                  {{copy, phrase("this copies {} that nothing has written", amount)}},
                  {}};
  if (!explainUnset(finding, region, first, 0))
    finding.help =
        phrase("make the kernel write every element that the host uses, or clear the buffer first with cudaMemset");
  return finding;
}

void UnsetDeliveries::add(const CopyWork& copy, const Place& place, const UnwrittenResults& results, Origins& origins) {
  Finding finding = results.finding(place, origins);
  const bool namesUsedElement = !finding.blockAndThread && copy.extent.rows * copy.extent.slices == 1;
  deliveries.push_front({copy, std::move(finding), results.buffer.id, namesUsedElement});
  if (deliveries.size() > mostDeliveries) deliveries.pop_back();
}

std::optional<Finding> UnsetDeliveries::explain(const operation::UnsetRead& read, MemoryMap& memory, Origins& origins) {
  const auto sizeOf = [](const Delivery& delivery) { return spanOf(delivery.copy.to, delivery.copy.extent); };
  auto delivery = std::ranges::find_if(
      deliveries, [&](const Delivery& known) { return read.address - known.copy.to.start < sizeOf(known); });
  const bool isInDelivery = delivery != deliveries.end();
  Allocation* buffer = memory.containing(read.address);
  const bool isInBuffer = !isInDelivery && buffer != nullptr && buffer->startsUnset;
  const std::size_t bytes = isInDelivery ? sizeOf(*delivery) : isInBuffer ? buffer->bytes : SIZE_MAX;
  if (read.isAlone && bytes > mostBytesWithoutChanceMatch) return std::nullopt;

  Finding finding;
  if (isInBuffer) {
    if (std::exchange(buffer->faultReported, true)) return std::nullopt;
    finding = inHostVisibleBuffer(*buffer, read.address - buffer->begin, origins);
  } else {
    if (!isInDelivery)
      delivery = deliveries.begin();  // The host has moved the bytes, most likely from the latest copy.
    if (deliveries.empty() || std::exchange(delivery->isReported, true)) return std::nullopt;
    finding = delivery->finding;
    const Address source = delivery->copy.from.start + (read.address - delivery->copy.to.start);
    Allocation* from = memory.nearest(source);
    if (isInDelivery && delivery->namesUsedElement && from != nullptr && from->id == delivery->bufferId)
      finding.message = nothingHasWritten(*from, source - from->begin);
  }
  const bool comesFirst = isInBuffer && !finding.blockAndThread;
  finding.locations.insert(comesFirst ? finding.locations.begin() : finding.locations.end(),
                           {read.place, phrase("the host uses it here")});
  return finding;
}

}  // namespace gpulab::sim
