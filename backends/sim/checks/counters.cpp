#include "checks/counters.h"

#include <algorithm>

#include "machine/access.h"

namespace gpulab::sim {
namespace {

constexpr int sectorBytes = 32;
constexpr int bankCount = 32;

Counters& countersAt(const Step& step) { return step.block.worker.counters[step.site()]; }

template <class Kind>
void keepWorse(std::optional<Kind>& kept, const Kind& candidate) {
  if (!kept || std::pair(-candidate.badness, candidate.block) < std::pair(-kept->badness, kept->block))
    kept = candidate;
}

// The different values of offset / UnitBytes among some lanes.
template <int UnitBytes>
class DistinctUnits {
 public:
  DistinctUnits(const Access& access, LaneMask lanes) {
    // Most accesses ascend, and are done after one pass.
    bool ascends = true;
    forEachLane(lanes, [&](int lane) {
      const std::uint64_t unit = (access.region.watchedOffset + access.offsets[lane]) / UnitBytes;
      if (count > 0 && unit == units[count - 1]) return;
      ascends &= count == 0 || unit > units[count - 1];
      units[count++] = unit;
    });
    if (ascends) return;
    std::sort(units.begin(), units.begin() + count);
    count = static_cast<int>(std::unique(units.begin(), units.begin() + count) - units.begin());
  }

  PerLane<std::uint64_t> units;
  int count = 0;
};

int countWavefronts(const Access& access, LaneMask lanes) {
  // Most accesses have no conflict, which shows without sorting.
  std::array<std::uint32_t, bankCount> wordInBank{};
  bool conflicts = false;
  forEachLane(lanes, [&](int lane) {
    const std::uint32_t word = (access.region.watchedOffset + access.offsets[lane]) / 4 + bankCount;
    const std::uint32_t before = std::exchange(wordInBank[word % bankCount], word);
    conflicts |= before != 0 && before != word;
  });
  if (!conflicts) return 1;
  const DistinctUnits<4> words(access, lanes);
  std::array<int, bankCount> wordsInBank{};
  for (int word = 0; word < words.count; ++word) ++wordsInBank[words.units[word] % bankCount];
  return std::ranges::max(wordsInBank);
}

void keepExample(const Access& access, int cost, int ideal) {
  const Step& step = access.step;
  std::optional<AccessExample>& kept = countersAt(step).worstAccess;
  if (kept && kept->badness >= cost - ideal) return;
  AccessExample example{{cost - ideal, step.block.index, step.warp.index, access.lanes},
                        access.region.kind == RegionKind::Shared,
                        step.instruction.opcode == Opcode::Store,
                        access.bytes,
                        cost,
                        ideal,
                        {}};
  forEachLane(access.lanes,
              [&](int lane) { example.offsets[lane] = access.region.watchedOffset + access.offsets[lane]; });
  kept = example;
}

void countGlobal(const Access& access, Counters& counters, bool isStore) {
  const int sectors = DistinctUnits<sectorBytes>(access, access.lanes).count;
  const int bytes = DistinctUnits<1>(access, access.lanes).count * access.bytes;
  ++counters[isStore ? Counter::GlobalStoreRequests : Counter::GlobalLoadRequests];
  counters[isStore ? Counter::GlobalStoreSectors : Counter::GlobalLoadSectors] += sectors;
  counters[isStore ? Counter::GlobalStoreBytes : Counter::GlobalLoadBytes] += bytes;
  keepExample(access, sectors, (bytes + sectorBytes - 1) / sectorBytes);
}

void countManaged(const Access& access, Counters& counters) {
  Allocation* buffer = access.region.allocation;
  if (buffer == nullptr || buffer->kind != MemoryKind::Managed) return;
  counters[Counter::ManagedBytes] += access.bytes * std::popcount(access.lanes);
  if (!buffer->managedPages.areTracked()) return;
  forEachLane(access.lanes,
              [&](int lane) { counters[Counter::PageFaults] += buffer->managedPages.faultOn(access.offsets[lane]); });
}

// Wide accesses go in phases of fewer lanes. Their later words repeat the pattern of the first in the next banks.
void countShared(const Access& access, Counters& counters, bool isStore) {
  const int phaseLanes = bankCount * 4 / std::max(access.bytes, 4);
  int phases = 0;
  int wavefronts = 0;
  for (int first = 0; first < maxLanes; first += phaseLanes) {
    const LaneMask lanes = access.lanes & firstLanes(phaseLanes) << first;
    if (lanes == 0) continue;
    wavefronts += countWavefronts(access, lanes);
    ++phases;
  }
  ++counters[isStore ? Counter::SharedStoreRequests : Counter::SharedLoadRequests];
  if (!isStore) counters[Counter::SharedLoadBytes] += std::popcount(access.lanes) * access.bytes;
  counters[Counter::SharedWavefronts] += wavefronts;
  counters[Counter::BankConflicts] += wavefronts - phases;
  keepExample(access, wavefronts, phases);
}

}  // namespace

void Counters::merge(const Counters& other) {
  for (std::size_t at = 0; at < values.size(); ++at) values[at] += other.values[at];
  if (other.worstAccess) keepWorse(worstAccess, *other.worstAccess);
  if (other.divergence) keepWorse(divergence, *other.divergence);
}

void countInstruction(const Step& step) {
  Counters& counters = countersAt(step);
  const Instruction& instruction = step.instruction;
  const int lanes = std::popcount(step.lanes);
  ++counters[Counter::Instructions];
  counters[Counter::ActiveLanes] += lanes;
  if (instruction.unit != Unit::None) {
    const int unit = static_cast<int>(instruction.unit) - static_cast<int>(Unit::Fp16);
    counters.values[static_cast<int>(Counter::Fp16Flops) + unit] += std::uint64_t{instruction.flopsPerLane} * lanes;
  }
  if (step.warp.loadWaits.waitsAt(instruction, &instruction - step.frame.function->code.data()))
    ++counters[Counter::LoadWaits];
  const Opcode opcode = instruction.opcode;
  if (opcode == Opcode::Barrier || opcode == Opcode::PartialBarrier || opcode == Opcode::GridBarrier)
    ++counters[Counter::Barriers];
  if (opcode == Opcode::Texture) counters[Counter::TextureFetches] += lanes;
  if (opcode == Opcode::Collective && isShuffle(instruction.modeAs<CollectiveKind>())) {
    ++counters[Counter::Shuffles];
  }
  const bool accessesFrame = opcode == Opcode::LoadFrame || opcode == Opcode::StoreFrame;
  if (accessesFrame && !step.frame.function->objects[instruction.object].passesArguments) {
    counters[opcode == Opcode::LoadFrame ? Counter::LocalLoadBytes : Counter::LocalStoreBytes] +=
        instruction.elementBytes * lanes;
  }
}

void countBranch(const Step& step, LaneMask taken) {
  Counters& counters = countersAt(step);
  ++counters[Counter::Branches];
  if (taken == 0 || taken == step.lanes) return;
  ++counters[Counter::DivergentBranches];
  const int smallerSide = std::min(std::popcount(taken), std::popcount(step.lanes & ~taken));
  keepWorse(counters.divergence, BranchExample{{smallerSide, step.block.index, step.warp.index, step.lanes}, taken});
}

void countAccess(const Access& access) {
  Counters& counters = countersAt(access.step);
  const Opcode opcode = access.step.instruction.opcode;
  const bool isStore = opcode == Opcode::Store;
  const RegionKind kind = access.region.kind;
  countManaged(access, counters);
  if (opcode == Opcode::Atomic) {
    counters[kind == RegionKind::Shared ? Counter::SharedAtomics : Counter::GlobalAtomics] +=
        std::popcount(access.lanes);
  } else if (kind == RegionKind::Shared) {
    countShared(access, counters, isStore);
  } else if (kind == RegionKind::Local) {
    counters[isStore ? Counter::LocalStoreBytes : Counter::LocalLoadBytes] +=
        access.bytes * std::popcount(access.lanes);
  } else if (kind == RegionKind::Global) {
    countGlobal(access, counters, isStore);
    if (!isStore) access.step.warp.loadWaits.noteGlobalLoad(access.step.instruction);
  } else if (kind == RegionKind::Constant && access.region.allocation->name != "warpSize") {
    ++counters[Counter::ConstantRequests];
    counters[Counter::ConstantReplays] += DistinctUnits<1>(access, access.lanes).count - 1;
  }
}

}  // namespace gpulab::sim
