#include "observers/counters/counters.h"

#include <algorithm>

#include "observers/warp_access.h"

namespace gpulab::sim {
namespace {

using report::Counters;

constexpr int sectorBytes = report::sectorBytes;

report::Index3 positionOf(const Block& block) { return {block.position[0], block.position[1], block.position[2]}; }

std::string laneDigits(LaneMask lanes, int warpSize) {
  std::string digits;
  for (int lane = 0; lane < warpSize; ++lane) digits += hasLane(lanes, lane) ? '1' : '0';
  return digits;
}

std::uint64_t& flopsOf(Counters& counters, Unit unit) {
  return unit == Unit::fp16   ? counters.fp16Flops
         : unit == Unit::fp32 ? counters.fp32Flops
         : unit == Unit::fp64 ? counters.fp64Flops
         : unit == Unit::sfu  ? counters.sfuFlops
                              : counters.tensorFlops;
}

void keepExample(const Access& access, SiteProfile& site, int cost, int ideal) {
  const Step& step = access.step;
  if (!step.block.gpu().settings.pictures || !site.worstAccess.yieldsTo(cost - ideal, step.block.index)) return;
  report::Access picture;
  picture.shared = access.region.kind == RegionKind::shared;
  picture.store = step.instruction.opcode == Opcode::store;
  picture.bytes = access.bytes;
  picture.addresses.resize(step.block.warpSize);
  forEachLane(access.lanes,
              [&](int lane) { picture.addresses[lane] = access.region.offsetInShared + access.offsets[lane]; });
  picture.cost = cost;
  picture.ideal = ideal;
  picture.block = positionOf(step.block);
  picture.warp = step.warp.index;
  site.worstAccess = {cost - ideal, step.block.index, picture};
}

void countGlobal(const Access& access, SiteProfile& site, bool isStore) {
  Counters& counters = site.counters;
  const int sectors = DistinctUnits<sectorBytes>(access, access.lanes).count;
  const int bytes = DistinctUnits<1>(access, access.lanes).count * access.bytes;
  ++(isStore ? counters.globalStoreRequests : counters.globalLoadRequests);
  (isStore ? counters.globalStoreSectors : counters.globalLoadSectors) += sectors;
  (isStore ? counters.globalStoreBytes : counters.globalLoadBytes) += bytes;
  keepExample(access, site, sectors, (bytes + sectorBytes - 1) / sectorBytes);
}

void countManaged(const Access& access, Counters& counters) {
  Allocation* buffer = access.region.allocation;
  if (buffer == nullptr || buffer->kind != MemoryKind::managed) return;
  counters.managedBytes += access.bytes * laneCount(access.lanes);
  if (!buffer->managedPages.areTracked()) return;
  forEachLane(access.lanes,
              [&](int lane) { counters.pageFaults += buffer->managedPages.faultOn(access.offsets[lane]); });
}

// An access that the assembler merges with its neighbours counts once, at the lowest of them.
void countShared(const Access& access, SiteProfile& site, bool isStore) {
  Counters& counters = site.counters;
  if (!isStore) counters.sharedLoadBytes += laneCount(access.lanes) * access.bytes;
  Access merged = access;
  merged.bytes = access.step.instruction.mergedBytes.value_or(access.bytes);
  if (merged.bytes == 0) return;
  const auto [needed, ideal] = countWavefronts(merged, merged.bytes);
  ++(isStore ? counters.sharedStoreRequests : counters.sharedLoadRequests);
  counters.sharedWavefronts += needed;
  counters.bankConflicts += needed - ideal;
  keepExample(merged, site, needed, ideal);
}

}  // namespace

void SiteProfile::merge(const SiteProfile& other) {
  const auto keepWorse = [](auto& kept, const auto& candidate) {
    if (candidate.picture && kept.yieldsTo(candidate.badness, candidate.block)) kept = candidate;
  };
  counters += other.counters;
  keepWorse(worstAccess, other.worstAccess);
  keepWorse(divergence, other.divergence);
}

Profiler::Profiler(const ObserverSetup& setup, Shared& shared)
    : Observer(setup, shared), isActive(block.pass.plan.isCounting), sites(shared.sites.of(block)) {
  if (!isActive) return;
  sites.resize(block.gpu().program.siteCount());
  loadWaits.resize(block.warps.size());
}

void Profiler::Shared::collect(Observations& observations) {
  std::map<std::pair<std::string, std::uint32_t>, SiteProfile> byLine;
  for (SiteId site = 0; pass.plan.isCounting && site < pass.gpu.program.siteCount(); ++site) {
    const SourceLine& line = pass.gpu.program.line(site);
    sites.forEach([&](const std::vector<SiteProfile>& some) {
      if (some.empty() || some[site].counters.instructions + some[site].counters.loadWaits == 0) return;
      observations.profile.counters += some[site].counters;
      if (site != noSite) byLine[{line.file, line.line}].merge(some[site]);
    });
  }
  for (const auto& [place, line] : byLine) {
    observations.profile.lines.push_back({place.first, static_cast<int>(place.second), line.counters,
                                          line.worstAccess.picture, line.divergence.picture});
  }
}

void Profiler::blockFinished() {
  for (LoadWaits& waits : loadWaits)
    std::exchange(waits, {}).finish([&](SiteId site) { ++sites[site].counters.loadWaits; });
}

void Profiler::countInstruction(const Step& step) {
  Counters& counters = sites[step.site()].counters;
  const Instruction& instruction = step.instruction;
  const int lanes = laneCount(step.lanes);
  ++counters.instructions;
  counters.activeLanes += lanes;
  if (instruction.unit != Unit::none)
    flopsOf(counters, instruction.unit) += std::uint64_t{instruction.flopsPerLane} * lanes;
  loadWaits[step.warp.index].advance(instruction, [&](SiteId site) { ++sites[site].counters.loadWaits; });
  const Opcode opcode = instruction.opcode;
  if (opcode == Opcode::barrier || opcode == Opcode::partialBarrier || opcode == Opcode::gridBarrier)
    ++counters.barriers;
  if (opcode == Opcode::texture) counters.textureFetches += lanes;
  if (opcode == Opcode::collective && isShuffle(instruction.modeAs<CollectiveKind>())) {
    ++counters.shuffles;
  }
  const bool accessesFrame = opcode == Opcode::loadFrame || opcode == Opcode::storeFrame;
  if (accessesFrame && !step.frame.function->objects[instruction.object].passesArguments) {
    (opcode == Opcode::loadFrame ? counters.localLoadBytes : counters.localStoreBytes) +=
        instruction.elementBytes * lanes;
  }
}

void Profiler::countBranch(const Step& step, LaneMask taken) {
  SiteProfile& site = sites[step.site()];
  ++site.counters.branches;
  if (taken == 0 || taken == step.lanes) return;
  ++site.counters.divergentBranches;
  const int smallerSide = std::min(std::popcount(taken), std::popcount(step.lanes & ~taken));
  if (!block.gpu().settings.pictures || !site.divergence.yieldsTo(smallerSide, block.index)) return;
  site.divergence = {smallerSide, block.index,
                     report::Divergence{laneDigits(step.lanes, block.warpSize), laneDigits(taken, block.warpSize),
                                        positionOf(block), static_cast<std::uint64_t>(step.warp.index)}};
}

[[gnu::noinline]] void Profiler::countAccess(const Access& access) {
  SiteProfile& site = sites[access.step.site()];
  Counters& counters = site.counters;
  const Opcode opcode = access.step.instruction.opcode;
  const bool isStore = opcode == Opcode::store;
  const RegionKind kind = access.region.kind;
  countManaged(access, counters);
  if (opcode == Opcode::atomic) {
    (kind == RegionKind::shared ? counters.sharedAtomics : counters.globalAtomics) += laneCount(access.lanes);
  } else if (kind == RegionKind::shared) {
    countShared(access, site, isStore);
  } else if (kind == RegionKind::local) {
    (isStore ? counters.localStoreBytes : counters.localLoadBytes) += access.bytes * laneCount(access.lanes);
  } else if (kind == RegionKind::global) {
    countGlobal(access, site, isStore);
  } else if (kind == RegionKind::constant && access.region.allocation->name != "warpSize") {
    ++counters.constantRequests;
    counters.constantReplays += DistinctUnits<1>(access, access.lanes).count - 1;
  }
}

}  // namespace gpulab::sim
