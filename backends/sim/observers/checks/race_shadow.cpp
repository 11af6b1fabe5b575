#include "observers/checks/race_shadow.h"

#include "base/language/phrase.h"
#include "machine/access.h"
#include "observers/describe.h"

namespace gpulab::sim {
namespace {

// One of the two accesses that may race.
struct RacingAccess {
  const Epoch& epoch;
  bool writes;
};

RacingAccess asRead(const Epoch& epoch) { return {epoch, false}; }
RacingAccess asWrite(const Epoch& epoch) { return {epoch, true}; }

Epoch ofLane(Epoch epoch, int lane) {
  epoch.thread += lane;
  return epoch;
}

Phrase raceHelp(const Access& access, const Epoch& earlier, const Epoch& later, const Block& block) {
  const SourceLine& earlierLine = block.gpu().program.line(earlier.site);
  const SourceLine& laterLine = block.gpu().program.line(later.site);
  const bool sameLine = earlierLine.line == laterLine.line && earlierLine.file == laterLine.file;
  const bool sameBlock = earlier.block == later.block;
  const bool isShared = access.region.kind == RegionKind::shared;
  if (sameBlock && earlier.thread / block.warpSize == later.thread / block.warpSize &&
      later.strength == Strength::volatileAccess) {
    return phrase(
        "the lanes of a warp do not run in lock step: read, call __syncwarp(), write, and call __syncwarp() again");
  }
  if (sameBlock && earlier.thread / block.warpSize == later.thread / block.warpSize && !sameLine &&
      block.pass.kernel.usesTiles) {
    return phrase(
        "a tile is stored by all lanes, each with its own part: call __syncwarp() before a lane uses another part");
  }
  if (!sameBlock && !block.pass.kernel.hasFence &&
      (earlier.strength == Strength::atomic) != (later.strength == Strength::atomic)) {
    return phrase(
        "atomics are safe only among themselves: set the first value before the launch, and read the result after "
        "it");
  }
  if (!isShared && block.pass.kernel.hasOrderedAccesses && (sameLine || !sameBlock)) {
    if (block.pass.kernel.hasFence) {
      return phrase(
          "a fence helps only between the access and the atomic that releases its lock or sets its flag: "
          "check that both accesses are inside the lock, and that an atomic such as atomicExch releases it");
    }
    return phrase(
        "update it with an atomic; or, if a flag or a lock is meant to guard it, call __threadfence() before each "
        "release");
  }
  if (sameLine) {
    return isShared
               ? phrase(
                     "call __syncthreads() between the steps of a loop that passes values on; if threads update one "
                     "element, use atomicAdd")
               : phrase(
                     "give each thread an element of its own, or update the one element with an atomic such as "
                     "atomicAdd or atomicMax");
  }
  if (!sameBlock)
    return phrase(
        "__syncthreads() does not wait for other blocks: do the second step in another kernel, or use atomics");
  return isShared
             ? phrase("call __syncthreads() between the two accesses")
             : phrase("call __syncthreads() between the two accesses, or use an atomic if threads update one element");
}

}  // namespace

class RaceShadow::Checker {
 public:
  Checker(RaceShadow& shadow, const OrderedAccess& ordered)
      : shadow_(shadow),
        findings_(ordered.findings),
        access_(ordered.access),
        step_(access_.step),
        order_(ordered.order),
        otherBlocksMatter_(access_.region.kind != RegionKind::shared),
        barrierTime_(order_.barrierTime),
        readsDone_(order_.readsDoneInWarp(step_.warp.index)),

        warpSize_(step_.block.warpSize),
        epoch_(ordered.epoch()) {
    fitCells(access_.bytes);
  }

  void fitCells(int bytes) {
    if (bytes < 4 && shadow_.cellBits != 0) shadow_.splitIntoBytes(step_.block.worker.arena);
  }

  template <class Cell>
  Cell* plane(Cell*& cells) {
    if (cells == nullptr) cells = step_.block.worker.arena.allocateZeroed<Cell>(shadow_.cellCount());
    return cells;
  }

  // Enters a logged access into the cells. It needs no check, because the log holds no accesses that race.
  void enter(const LoggedAccess& logged) {
    fitCells(logged.bytes);
    barrierTime_ = logged.barrierTime;
    readsDone_ = logged.epoch.block == order_.block ? order_.readsDoneInWarp(logged.epoch.thread / warpSize_) : 0;
    if (!logged.writes) plane(shadow_.reads);
    const std::size_t first = logged.offset >> shadow_.cellBits;
    for (std::size_t cell = first; cell < first + (logged.bytes >> shadow_.cellBits); ++cell) {
      if (logged.writes) {
        plane(shadow_.lastWrites)[cell] = logged.epoch;
      } else {
        keepRead(cell, logged.epoch);
      }
    }
  }

  template <class Visit>
  void forEachCell(LaneMask lanes, Visit visit) {
    const int cellBits = shadow_.cellBits;
    const std::size_t cells = access_.bytes >> cellBits;
    forEachLane(lanes, [&](int lane) {
      const Epoch own = ofLane(epoch_, lane);
      const std::size_t first = (access_.region.offsetInShared + access_.offsets[lane]) % watchedPageBytes >> cellBits;
      for (std::size_t cell = first; cell < first + cells && visit(lane, cell, own); ++cell) {
      }
    });
  }

  [[gnu::always_inline]] void keepRead(std::size_t cell, Epoch own) {
    auto& [first, second] = shadow_.reads[cell];
    if (!isUnorderedRead(first, own)) {
      first = own;
    } else if (!isUnorderedRead(second, own) || isBetterWitness(own, second, first)) {
      second = own;
    }
  }

  [[gnu::always_inline]] bool read(int lane, std::size_t cell, Epoch own) {
    keepRead(cell, own);
    if (shadow_.lastWrites == nullptr) return true;
    const Epoch& last = shadow_.lastWrites[cell];
    if (isUnordered(last, own) && !(last.repeated && distance(last, own) == 0) && races(asWrite(last), asRead(own))) {
      return report(lane, asWrite(last), asRead(own));
    }
    if (racesWithCoveredWrite(cell, asRead(own)))
      return report(lane, asWrite(shadow_.plainWritesBeforeAtomics[cell]), asRead(own));
    if (shadow_.otherWrites == nullptr) return true;
    const Epoch& other = shadow_.otherWrites[cell];
    return other.repeated || !isUnordered(other, own) || !races(asWrite(other), asRead(own)) ||
           report(lane, asWrite(other), asRead(own));
  }

  [[gnu::always_inline]] bool write(int lane, std::size_t cell, Epoch own, bool unchanged) {
    if (own.strength == Strength::volatileAccess && order_.hasFenced(own.thread)) {
      own.strength = Strength::atomic;
    }
    const Epoch last = std::exchange(shadow_.lastWrites[cell], own);
    if (last.block == 0 && shadow_.reads == nullptr) return true;

    const bool lastIsUnordered = isUnordered(last, own);
    const bool lastRaces = lastIsUnordered && races(asWrite(last), asWrite(own));
    if (unchanged && (lastRaces || (last.repeated && last.time >= barrierTime_))) {
      shadow_.lastWrites[cell].repeated = true;
      if (lastIsUnordered) keepOtherWrite(cell, last, own, true);
      return true;
    }
    if (lastRaces) return report(lane, asWrite(last), asWrite(own));
    if (racesWithCoveredWrite(cell, asWrite(own)))
      return report(lane, asWrite(shadow_.plainWritesBeforeAtomics[cell]), asWrite(own));
    if (own.strength >= Strength::volatileAccess && last.strength == Strength::plain && last.block != 0) {
      plane(shadow_.plainWritesBeforeAtomics)[cell] = last;
    }
    if (shadow_.otherWrites != nullptr) {
      Epoch& other = shadow_.otherWrites[cell];
      if (isUnordered(other, own) && races(asWrite(other), asWrite(own)))
        return report(lane, asWrite(other), asWrite(own));
      // A non-atomic write replaces the other write. So does an atomic whose result is used: it has seen that write.
      if (own.strength != Strength::atomic || step_.instruction.resultUsed) other = {};
    }
    if (lastIsUnordered && own.strength == Strength::atomic && !step_.instruction.resultUsed) {
      keepOtherWrite(cell, last, own, false);
    }
    if (shadow_.reads == nullptr) return true;
    for (const Epoch& read : shadow_.reads[cell]) {
      if (isUnordered(read, own) && races(asRead(read), asWrite(own))) return report(lane, asRead(read), asWrite(own));
    }
    return true;
  }

 private:
  // Tests only barriers and program order. That is fast, and decides nearly every case.
  [[nodiscard]] bool isUnordered(const Epoch& earlier, const Epoch& own) const {
    if (earlier.block != own.block) return otherBlocksMatter_ && earlier.block != 0;
    return earlier.time >= barrierTime_ && earlier.thread != own.thread;
  }

  [[nodiscard]] bool isUnorderedRead(const Epoch& earlier, const Epoch& own) const {
    return isUnordered(earlier, own) && (earlier.time >= readsDone_ || distance(earlier, own) != 0);
  }

  // 0 within a warp, 1 within a block, 2 between blocks.
  [[nodiscard]] int distance(const Epoch& one, const Epoch& other) const {
    return one.block != other.block ? 2 : static_cast<std::uint32_t>(one.thread ^ other.thread) >= warpSize_ ? 1 : 0;
  }

  [[nodiscard]] bool isBetterWitness(const Epoch& candidate, const Epoch& kept, const Epoch& partner) const {
    return candidate.strength <= kept.strength && distance(candidate, partner) >= distance(kept, partner);
  }

  [[nodiscard]] bool racesWithCoveredWrite(std::size_t cell, RacingAccess own) const {
    return shadow_.plainWritesBeforeAtomics != nullptr &&
           isUnordered(shadow_.plainWritesBeforeAtomics[cell], own.epoch) &&
           races(asWrite(shadow_.plainWritesBeforeAtomics[cell]), own);
  }

  void keepOtherWrite(std::size_t cell, const Epoch& last, const Epoch& own, bool repeated) {
    Epoch& other = plane(shadow_.otherWrites)[cell];
    if (isUnordered(other, own) && distance(other, own) > distance(last, own)) return;
    other = last;
    other.repeated = repeated;
  }

  // For two accesses that no barrier orders.
  [[nodiscard]] bool races(RacingAccess earlier, RacingAccess own) const {
    const auto [weaker, stronger] = std::minmax(earlier.epoch.strength, own.epoch.strength);
    if (weaker != Strength::plain && stronger == Strength::atomic) return false;
    // Blocks pass flags and values through volatile global memory. PTX treats such accesses as relaxed atomics, so a
    // volatile read does not race with a volatile write. Within a warp, such code relies on lock step instead.
    if (weaker == Strength::volatileAccess && otherBlocksMatter_ && earlier.writes != own.writes &&
        distance(earlier.epoch, own.epoch) != 0) {
      return false;
    }
    return !order_.precedes(earlier.epoch, !earlier.writes, own.epoch.thread);
  }

  // Always returns false, which makes forEachCell skip the other cells of this lane's access.
  [[gnu::noinline]] bool report(int lane, RacingAccess first, RacingAccess second) {
    const auto& [earlier, earlierWrites] = first;
    const auto& [own, ownWrites] = second;
    if (!step_.block.pass.plan.isSerial) throw Restart();  // Even a harmless race makes the order of blocks matter.
    const std::set<SiteId>& sites = step_.block.pass.kernel.testAndSetSites;
    const bool isTestAndSet =
        otherBlocksMatter_ && earlierWrites != ownWrites && sites.contains(earlier.site) && sites.contains(own.site);
    Finding* finding = findings_.report(step_, FindingKind::race, laneBit(lane),
                                        isTestAndSet ? Severity::warning : Severity::error, earlier.site);
    if (finding == nullptr) return false;
    const Launch& launch = step_.block.launch();
    const bool acrossBlocks = earlier.block != own.block;
    const auto label = [&](const Epoch& who, bool writes) {
      Phrase thread = phrase("thread {}", describeIndex(who.thread, launch.block));
      if (acrossBlocks) thread = phrase("{} of block {}", thread, describeIndex(who.block - 1, launch.grid));
      return writes ? phrase("{} writes it here", thread) : phrase("{} reads it here", thread);
    };
    const Phrase element = describeElement(access_.region, access_.offsets[lane], access_.bytes);
    finding->message = acrossBlocks ? phrase("two blocks use {} with nothing to order them", element)
                                    : phrase("two threads use {} with no barrier between them", element);
    finding->locations = {{{earlier.site}, label(earlier, earlierWrites)}, {{own.site}, label(own, ownWrites)}};
    finding->blockAndThread = {unflatten(earlier.block - 1, launch.grid), unflatten(earlier.thread, launch.block)};
    finding->help = isTestAndSet
                        ? phrase(
                              "this is harmless if it does not matter how many threads pass the test; to let only "
                              "one pass, use atomicCAS")
                        : raceHelp(access_, earlier, own, step_.block);
    finding->notes = {describeRegion(access_.region, access_.bytes)};
    finding->subject = access_.region.begin;
    finding->laterThread = own.thread;
    return false;
  }

  RaceShadow& shadow_;
  FindingLog& findings_;
  const Access& access_;
  const Step& step_;
  const HappensBefore& order_;
  const bool otherBlocksMatter_;
  std::uint32_t barrierTime_;
  std::uint32_t readsDone_;

  const std::uint32_t warpSize_;
  const Epoch epoch_;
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
  split(plainWritesBeforeAtomics);
  split(reads);
}

void RaceShadow::clear() {
  for (Epoch* cells : {lastWrites, otherWrites, plainWritesBeforeAtomics}) {
    if (cells != nullptr) std::fill_n(cells, cellCount(), Epoch{});
  }
  if (reads != nullptr) std::fill_n(reads, cellCount(), ReadPair{});
  streaming = {};
}

void RaceShadow::check(const OrderedAccess& ordered, LaneMask lanes, bool writes, LaneMask unchanged) {
  const bool isLogged = sharedLog ? sharedLog->add(ordered, lanes, writes) : streaming.add(ordered, lanes, writes);
  if (!isLogged) checkInCells(ordered, lanes, writes, unchanged);
}

[[gnu::noinline]] void RaceShadow::checkInCells(const OrderedAccess& ordered, LaneMask lanes, bool writes,
                                                LaneMask unchanged) {
  Checker replayer(*this, ordered);
  const auto enter = [&](const LoggedAccess& logged) { replayer.enter(logged); };
  sharedLog ? sharedLog->drain(enter) : streaming.drain(ordered.access.step.block.launch(), enter);

  Checker checker(*this, ordered);
  if (!writes) {
    checker.plane(reads);
    checker.forEachCell(lanes,
                        [&](int lane, std::size_t cell, const Epoch& own) { return checker.read(lane, cell, own); });
    return;
  }
  checker.plane(lastWrites);
  checker.forEachCell(lanes, [&](int lane, std::size_t cell, const Epoch& own) {
    return checker.write(lane, cell, own, hasLane(unchanged, lane));
  });
}

}  // namespace gpulab::sim
