#include "observers/warp_access.h"

#include "schema/counters.h"

namespace gpulab::sim {
namespace {

int mostWordsInABank(const Access& access, LaneMask lanes) {
  using report::bankCount;
  // Most accesses have no bank conflict, and this loop detects that without sorting.
  std::array<std::uint32_t, bankCount> wordInBank{};
  bool conflicts = false;
  forEachLane(lanes, [&](int lane) {
    const std::uint32_t word = (access.region.offsetInShared + access.offsets[lane]) / 4 + bankCount;
    const std::uint32_t before = std::exchange(wordInBank[word % bankCount], word);
    conflicts |= before != 0 && before != word;
  });
  if (!conflicts) return 1;
  const DistinctUnits<4> words(access, lanes);
  std::array<int, bankCount> wordsInBank{};
  for (int word = 0; word < words.count; ++word) ++wordsInBank[words.units[word] % bankCount];
  return std::ranges::max(wordsInBank);
}

bool lanesShareInPairs(const Access& access, int distance) {
  for (LaneMask rest = access.lanes; rest != 0; rest &= rest - 1) {
    const int lane = firstLane(rest);
    if (hasLane(access.lanes, lane ^ distance) && access.offsets[lane] != access.offsets[lane ^ distance]) return false;
  }
  return true;
}

}  // namespace

// An access wider than 4 bytes is served in phases of fewer lanes. A load takes half as many phases if the lanes share
// their addresses in pairs. Only each lane's first word is examined, because the later words repeat the same pattern in
// the next banks.
Wavefronts countWavefronts(const Access& access, int bytes) {
  int phaseLanes = static_cast<int>(report::bankCount) * 4 / std::max(bytes, 4);
  if (bytes > 4 && access.step.instruction.opcode == Opcode::load &&
      (lanesShareInPairs(access, 1) || lanesShareInPairs(access, 2))) {
    phaseLanes *= 2;
  }
  Wavefronts wavefronts;
  for (int first = 0; first < maxLanes; first += phaseLanes) {
    const LaneMask lanes = access.lanes & firstLanes(phaseLanes) << first;
    if (lanes == 0) continue;
    wavefronts.needed += mostWordsInABank(access, lanes);
    ++wavefronts.ideal;
  }
  return wavefronts;
}

}  // namespace gpulab::sim
