#include "machine/deferred_atomics.h"

#include "machine/transfers.h"

namespace gpulab::sim {
namespace {

constexpr std::size_t mostSummedBytes = 1 << 20;
constexpr std::size_t mostUpdates = 1 << 16;

// Only the usual way of doing an atomic can report a byte that is not initialised, or a race with another stream.
bool mayDefer(const Access& access) {
  const Pass& pass = access.step.block.pass;
  const Instruction& atomic = access.step.instruction;
  const ByteStates* states = access.region.allocation->states.get();
  return !atomic.resultUsed && atomic.modeAs<AtomicKind>() != AtomicKind::cas && !pass.plan.isCounting &&
         !pass.launch.mayOverlap && !access.region.allocation->holdsUnset &&
         (states == nullptr || states->areAllDefined() || !pass.gpu.settings.checks);
}

}  // namespace

[[gnu::noinline]] bool DeferredAtomics::add(const Access& access) {
  if (!mayDefer(access)) return false;
  const Step& step = access.step;
  Buffer& buffer = *access.region.buffer;
  const bool isSum = step.instruction.modeAs<AtomicKind>() == AtomicKind::add && access.bytes == 4 &&
                     access.region.bytes <= mostSummedBytes && access.region.begin % 4 == 0;
  const BufferUse wanted = isSum ? BufferUse::summed : BufferUse::updatedLater;
  if (buffer.claim(wanted) != wanted) return false;

  if (isSum) {
    std::vector<std::uint32_t>& sums = sums_[&buffer];
    sums.resize(access.region.bytes / 4);
    const auto* values = step.words<std::uint32_t>(step.source(1));
    forAllLanes(access.lanes, [&](int lane) { sums[access.offsets[lane] / 4] += values[lane]; });
    return true;
  }
  forEachLane(access.lanes, [&](int lane) {
    updates_.push_back({&buffer, &step.instruction, access.offsets[lane], step.get(step.source(1), lane)});
  });
  if (updates_.size() >= mostUpdates) applyInOrder(step.block);
  return true;
}

void DeferredAtomics::applyInOrder(Block& block) {
  if (updates_.empty()) return;
  block.pass.waitForEarlierBlocks(block.worker, block.index);
  const BufferPage* announced = nullptr;
  for (const auto& [buffer, atomic, offset, value] : updates_) {
    BufferPage& page = buffer->page(offset >> watchedPageBits);
    if (std::exchange(announced, &page) != &page) block.events.pageWillChange(page);
    updateGlobalElement(*atomic, buffer->allocation.data + offset, value);
  }
  updates_.clear();
}

void DeferredAtomics::applySums(Block& block) {
  for (const auto& [buffer, sums] : std::exchange(sums_, {})) {
    for (std::size_t word = 0; word < sums.size(); ++word) {
      if (sums[word] == 0) continue;
      BufferPage& page = buffer->page(4 * word >> watchedPageBits);
      const std::scoped_lock lock(page.lock);
      block.events.pageWillChange(page);
      reinterpret_cast<std::uint32_t*>(buffer->allocation.data)[word] += sums[word];
    }
  }
}

}  // namespace gpulab::sim
