#include "observers/checks/array_views.h"

#include "base/language/phrase.h"
#include "observers/describe.h"

namespace gpulab::sim {
namespace {

std::size_t bytesWithoutPadding(const Allocation& buffer) { return buffer.bytes / buffer.pitch * buffer.rowBytes; }

}  // namespace

// A kernel may work on the padding too. But if it ends in the last row of an image without padding, it has used the
// width as the pitch.
void ArrayViewChecker::Shared::collect(Observations& observations) {
  std::map<Address, std::pair<Allocation*, PitchedUse>> all;
  pitchedUses.forEach([&](std::map<Allocation*, PitchedUse>& uses) {
    for (auto& [buffer, use] : uses) {
      auto& [known, merged] = all[buffer->begin];
      known = buffer;
      if (use.block < merged.block) std::swap(use, merged);
      merged.end = std::max(merged.end, use.end);
    }
  });
  for (const auto& [begin, entry] : all) {
    const auto& [buffer, use] = entry;
    const bool endsInLastDenseRow = bytesWithoutPadding(*buffer) - use.end < buffer->rowBytes;
    if (use.block != UINT64_MAX && endsInLastDenseRow && use.end <= buffer->bytes - buffer->pitch)
      observations.findings.insert(observations.findings.begin(), use.inPadding);
  }
}

[[gnu::noinline]] void ArrayViewChecker::notePitchedAccess(const Access& access) {
  Allocation& buffer = *access.region.allocation;
  PitchedUse& use = pitchedUses[&buffer];
  if (!wantsOptionalChecks(block.pass) || use.end > bytesWithoutPadding(buffer)) return;
  forEachLane(access.lanes, [&](int lane) {
    const std::size_t offset = access.offsets[lane];
    use.end = std::max(use.end, offset + access.bytes);
    if (use.block != UINT64_MAX || offset % buffer.pitch < buffer.rowBytes) return;
    use.block = block.index;
    Finding& finding = use.inPadding;
    identifyThread(finding, access.step, lane);
    finding.kind = FindingKind::outOfBounds;
    finding.message = phrase("a kernel ignores the pitch, and uses {}",
                             describeElement(access.region, static_cast<std::int64_t>(offset), access.bytes));
    finding.locations[0].label = phrase("{} uses it here", threadName(access.step, lane));
    explainUnset(finding, access.region, offset, access.bytes);
  });
}

[[gnu::noinline]] void ArrayViewChecker::rowLeft(const Step& step, const Region& region, int lane, Address address,
                                                 bool isBeforeRow) {
  const auto offset = static_cast<std::int64_t>(address - region.begin);
  if (static_cast<std::size_t>(offset) >= region.bytes) return;  // That is reported as an error.
  Finding* finding = findings.report(step, FindingKind::outOfBounds, laneBit(lane), Severity::warning);
  if (finding == nullptr) return;
  const Phrase element = describeElement(region, offset, step.instruction.accessBytes());
  finding->message = isBeforeRow ? phrase("an index is below zero, and reaches {} in an earlier row", element)
                                 : phrase("an index goes past the end of its row, and reaches {}", element);
  finding->locations[0].label = phrase("{} uses it here", threadName(step, lane));
  finding->help = phrase("test for the edge of the row, or make the rows longer to hold a halo");
  finding->notes = {describeRegion(region, step.instruction.accessBytes())};
  finding->subject = region.begin;
}

[[gnu::noinline]] void ArrayViewChecker::noteDynamicAccess(const Access& access) {
  if (!access.region.isDynamicShared) return;
  const Instruction& instruction = access.step.instruction;
  const Symbol* array = instruction.dynamicArray;
  owners.resize(access.region.bytes);
  forEachLane(access.lanes, [&](int lane) {
    for (Owner& owner : std::span(owners).subspan(access.offsets[lane], access.bytes)) {
      if (instruction.opcode == Opcode::store) {
        owner = {array, owner.array != array ? owner.array : owner.overwritten, &instruction};
        continue;
      }
      if (owner.overwritten != array) continue;
      const Step store(block, access.step.warp, access.step.frame, *owner.store, laneBit(lane));
      Finding* finding = findings.report(store, FindingKind::outOfBounds, laneBit(lane), Severity::warning);
      if (finding == nullptr) return;
      finding->message = phrase("`{}` overwrites `{}`: all extern __shared__ arrays start at the same address",
                                owner.array->source.name, array->source.name);
      finding->locations = {{{store.site()}, phrase("it is overwritten here")},
                            {{access.step.site()}, phrase("{} reads it here", threadName(access.step, lane))}};
      finding->help =
          phrase("declare one array, and let a pointer start where its first part ends: `second = first + n`");
      return;
    }
  });
}

}  // namespace gpulab::sim
