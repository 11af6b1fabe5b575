#include "checks/race.h"

#include "base/language/language.h"
#include "checks/describe.h"
#include "machine/access.h"

namespace gpulab::sim {
namespace {

Stamp ofLane(Stamp stamp, int lane) {
  stamp.thread += lane;
  return stamp;
}

std::string raceHelp(const Access& access, const Stamp& earlier, const Stamp& later, const Block& block) {
  const SourceLine& earlierLine = block.device().program.line(earlier.site);
  const SourceLine& laterLine = block.device().program.line(later.site);
  const bool sameLine = earlierLine.line == laterLine.line && earlierLine.file == laterLine.file;
  const bool sameBlock = earlier.block == later.block;
  const bool isShared = access.region.kind == RegionKind::Shared;
  if (sameBlock && earlier.thread / block.warpSize == later.thread / block.warpSize &&
      later.strength == Strength::Volatile) {
    return tr(
        "the lanes of a warp do not run in lock step: read, call __syncwarp(), write, and call __syncwarp() again");
  }
  if (!sameBlock && (earlier.strength == Strength::Atomic) != (later.strength == Strength::Atomic)) {
    return tr(
        "atomics are safe only among themselves: set the first value before the launch, and read the result after "
        "it");
  }
  if (!isShared && block.pass.kernel.hasOrderedAccesses && (sameLine || !sameBlock)) {
    return tr(
        "update it with an atomic; or, if a flag or a lock is meant to guard it, call __threadfence() before each "
        "release");
  }
  if (sameLine) {
    return isShared
               ? tr("call __syncthreads() between the steps of a loop that passes values on; if threads update one "
                    "element, use atomicAdd")
               : tr("give each thread an element of its own, or update the one element with an atomic such as "
                    "atomicAdd or atomicMax");
  }
  if (!sameBlock)
    return tr("__syncthreads() does not wait for other blocks: do the second step in another kernel, or use atomics");
  return isShared ? tr("call __syncthreads() between the two accesses")
                  : tr("call __syncthreads() between the two accesses, or use an atomic if threads update one element");
}

}  // namespace

class RaceShadow::Checker {
 public:
  Checker(RaceShadow& shadow, const Access& access)
      : shadow(shadow),
        access(access),
        step(access.step),
        order(step.block.order),
        otherBlocksMatter(access.region.kind != RegionKind::Shared),
        barrierTime(order.barrierTime),
        readsDone(order.readsDoneInWarp(step.warp.index)),

        warpSize(step.block.warpSize),
        stamp(stampOf(access)) {
    fitCells(access.bytes);
  }

  void fitCells(int bytes) {
    if (bytes < 4 && shadow.cellBits != 0) shadow.splitIntoBytes(step.block.worker.arena);
  }

  template <class Cell>
  Cell* plane(Cell*& cells) {
    if (cells == nullptr) cells = step.block.worker.arena.allocateZeroed<Cell>(shadow.cellCount());
    return cells;
  }

  // An access from a log, which is known not to race with any before it.
  template <class OffsetOfLane>
  void enter(const LoggedAccess& logged, OffsetOfLane offsetOf) {
    fitCells(logged.bytes);
    barrierTime = logged.barrierTime;
    readsDone = logged.stamp.block == order.block ? order.readsDoneInWarp(logged.stamp.thread / warpSize) : 0;
    if (!logged.writes) plane(shadow.reads);
    forEachLane(logged.lanes, [&](int lane) {
      const std::size_t first = offsetOf(lane) >> shadow.cellBits;
      for (std::size_t cell = first; cell < first + (logged.bytes >> shadow.cellBits); ++cell) {
        if (logged.writes) {
          plane(shadow.lastWrites)[cell] = ofLane(logged.stamp, lane);
        } else {
          keepRead(cell, ofLane(logged.stamp, lane));
        }
      }
    });
  }

  template <class Visit>
  void forEachCell(LaneMask lanes, Visit visit) {
    const int cellBits = shadow.cellBits;
    const std::size_t cells = access.bytes >> cellBits;
    forEachLane(lanes, [&](int lane) {
      const Stamp own = ofLane(stamp, lane);
      const std::size_t first = (access.region.watchedOffset + access.offsets[lane]) % watchedPageBytes >> cellBits;
      for (std::size_t cell = first; cell < first + cells && visit(lane, cell, own); ++cell) {
      }
    });
  }

  [[gnu::always_inline]] void keepRead(std::size_t cell, Stamp own) {
    auto& [first, second] = shadow.reads[cell];
    if (!isUnorderedRead(first, own)) {
      first = own;
    } else if (!isUnorderedRead(second, own) || isBetterWitness(own, second, first)) {
      second = own;
    }
  }

  [[gnu::always_inline]] bool read(int lane, std::size_t cell, Stamp own) {
    keepRead(cell, own);
    if (shadow.lastWrites == nullptr) return true;
    const Stamp& last = shadow.lastWrites[cell];
    if (isUnordered(last, own) && !(last.repeated && distance(last, own) == 0) && races(last, true, own, false)) {
      return report(lane, last, true, own, false);
    }
    if (racesWithCoveredWrite(cell, own, false)) return report(lane, shadow.coveredWrites[cell], true, own, false);
    if (shadow.otherWrites == nullptr) return true;
    const Stamp& other = shadow.otherWrites[cell];
    return other.repeated || !isUnordered(other, own) || !races(other, true, own, false) ||
           report(lane, other, true, own, false);
  }

  [[gnu::always_inline]] bool write(int lane, std::size_t cell, Stamp own, bool unchanged) {
    if (own.strength == Strength::Volatile && order.hasFenced(own.thread)) {
      own.strength = Strength::Atomic;
    }
    const Stamp last = std::exchange(shadow.lastWrites[cell], own);
    if (last.block == 0 && shadow.reads == nullptr) return true;

    const bool lastIsUnordered = isUnordered(last, own);
    const bool lastRaces = lastIsUnordered && races(last, true, own, true);
    if (unchanged && (lastRaces || (last.repeated && last.time >= barrierTime))) {
      shadow.lastWrites[cell].repeated = true;
      if (lastIsUnordered) keepOtherWrite(cell, last, own, true);
      return true;
    }
    if (lastRaces) return report(lane, last, true, own, true);
    if (racesWithCoveredWrite(cell, own, true)) return report(lane, shadow.coveredWrites[cell], true, own, true);
    if (own.strength >= Strength::Volatile && last.strength == Strength::Plain && last.block != 0) {
      plane(shadow.coveredWrites)[cell] = last;
    }
    if (shadow.otherWrites != nullptr) {
      Stamp& other = shadow.otherWrites[cell];
      if (isUnordered(other, own) && races(other, true, own, true)) return report(lane, other, true, own, true);
      // A thread that looks at an atomic's result has seen the atomics before it.
      if (own.strength != Strength::Atomic || step.instruction.resultUsed) other = {};
    }
    if (lastIsUnordered && own.strength == Strength::Atomic && !step.instruction.resultUsed) {
      keepOtherWrite(cell, last, own, false);
    }
    if (shadow.reads == nullptr) return true;
    for (const Stamp& read : shadow.reads[cell]) {
      if (isUnordered(read, own) && races(read, false, own, true)) return report(lane, read, false, own, true);
    }
    return true;
  }

 private:
  // By barriers and program order, which is quick to tell and settles nearly every case.
  [[nodiscard]] bool isUnordered(const Stamp& earlier, const Stamp& own) const {
    if (earlier.block != own.block) return otherBlocksMatter && earlier.block != 0;
    return earlier.time >= barrierTime && earlier.thread != own.thread;
  }

  [[nodiscard]] bool isUnorderedRead(const Stamp& earlier, const Stamp& own) const {
    return isUnordered(earlier, own) && (earlier.time >= readsDone || distance(earlier, own) != 0);
  }

  // 0 within a warp, 1 within a block, 2 between blocks.
  [[nodiscard]] int distance(const Stamp& one, const Stamp& other) const {
    return one.block != other.block ? 2 : static_cast<std::uint32_t>(one.thread ^ other.thread) >= warpSize ? 1 : 0;
  }

  [[nodiscard]] bool isBetterWitness(const Stamp& candidate, const Stamp& kept, const Stamp& partner) const {
    return candidate.strength <= kept.strength && distance(candidate, partner) >= distance(kept, partner);
  }

  [[nodiscard]] bool racesWithCoveredWrite(std::size_t cell, const Stamp& own, bool ownWrites) const {
    return shadow.coveredWrites != nullptr && isUnordered(shadow.coveredWrites[cell], own) &&
           races(shadow.coveredWrites[cell], true, own, ownWrites);
  }

  void keepOtherWrite(std::size_t cell, const Stamp& last, const Stamp& own, bool repeated) {
    Stamp& other = plane(shadow.otherWrites)[cell];
    if (isUnordered(other, own) && distance(other, own) > distance(last, own)) return;
    other = last;
    other.repeated = repeated;
  }

  [[nodiscard]] bool races(const Stamp& earlier, bool earlierWrites, const Stamp& own, bool ownWrites) const {
    const Strength weaker = std::min(earlier.strength, own.strength);
    if (weaker != Strength::Plain && std::max(earlier.strength, own.strength) == Strength::Atomic) return false;
    // Blocks pass flags and values through volatile global memory, which PTX makes safe.
    if (weaker == Strength::Volatile && otherBlocksMatter && earlierWrites != ownWrites) return false;
    return !order.precedes(earlier, !earlierWrites, own.thread);
  }

  // Returns false, since one report is enough for a lane's access.
  [[gnu::noinline]] bool report(int lane, const Stamp& earlier, bool earlierWrites, const Stamp& own, bool ownWrites) {
    if (!step.block.pass.plan.careful) throw Restart();  // Even a harmless race makes the order of blocks matter.
    const std::set<SiteId>& sites = step.block.pass.kernel.testAndSetSites;
    const bool isTestAndSet =
        otherBlocksMatter && earlierWrites != ownWrites && sites.contains(earlier.site) && sites.contains(own.site);
    Finding* finding =
        step.report(FindingKind::Race, laneBit(lane), isTestAndSet ? Severity::Warning : Severity::Error, earlier.site);
    if (finding == nullptr) return false;
    const Launch& launch = step.block.launch();
    const bool acrossBlocks = earlier.block != own.block;
    const auto label = [&](const Stamp& who, bool writes) {
      std::string thread = tr("thread {}", describeIndex(who.thread, launch.block));
      if (acrossBlocks) thread = tr("{} of block {}", thread, describeIndex(who.block - 1, launch.grid));
      return writes ? tr("{} writes it here", thread) : tr("{} reads it here", thread);
    };
    const std::string element = describeElement(access.region, access.offsets[lane], access.bytes);
    finding->message = acrossBlocks ? tr("two blocks use {} with nothing to order them", element)
                                    : tr("two threads use {} with no barrier between them", element);
    finding->locations = {{{earlier.site}, label(earlier, earlierWrites)}, {{own.site}, label(own, ownWrites)}};
    finding->blockAndThread = {unflatten(earlier.block - 1, launch.grid), unflatten(earlier.thread, launch.block)};
    finding->help = isTestAndSet
                        ? tr("this is harmless if it does not matter how many threads pass the test; to let only "
                             "one pass, use atomicCAS")
                        : raceHelp(access, earlier, own, step.block);
    finding->notes = {describeRegion(access.region, access.bytes)};
    return false;
  }

  RaceShadow& shadow;
  const Access& access;
  const Step& step;
  const BlockOrder& order;
  const bool otherBlocksMatter;
  std::uint32_t barrierTime;
  std::uint32_t readsDone;

  const std::uint32_t warpSize;
  const Stamp stamp;
};

void RaceShadow::splitIntoBytes(Arena& arena) {
  cellBits = 0;
  const auto split = [&]<class Cell>(Cell*& words) {
    if (words == nullptr) return;
    Cell* cells = arena.allocateZeroed<Cell>(cellCount());
    for (std::size_t cell = 0; cell < cellCount(); ++cell) cells[cell] = words[cell / 4];
    words = cells;
  };
  split(lastWrites);
  split(otherWrites);
  split(coveredWrites);
  split(reads);
}

bool RaceShadow::log(const Access& access, LaneMask lanes, bool writes) {
  const auto tryLog = [&](auto& list) {
    if (list.add(access, lanes, writes)) return true;
    list.drain([&](const LoggedAccess& logged, auto offsetOf) { Checker(*this, access).enter(logged, offsetOf); });
    return false;
  };
  return access.region.kind == RegionKind::Shared ? tryLog(sharedReads) : tryLog(streaming);
}

void RaceShadow::read(const Access& access, LaneMask lanes) {
  if (log(access, lanes, false)) return;
  Checker checker(*this, access);
  checker.plane(reads);
  checker.forEachCell(lanes,
                      [&](int lane, std::size_t cell, const Stamp& own) { return checker.read(lane, cell, own); });
}

void RaceShadow::write(const Access& access, LaneMask lanes, LaneMask unchanged) {
  if (log(access, lanes, true)) return;
  Checker checker(*this, access);
  checker.plane(lastWrites);
  checker.forEachCell(lanes, [&](int lane, std::size_t cell, const Stamp& own) {
    return checker.write(lane, cell, own, hasLane(unchanged, lane));
  });
}

}  // namespace gpulab::sim
