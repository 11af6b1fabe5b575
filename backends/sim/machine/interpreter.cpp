#include "machine/interpreter.h"

#include <fmt/core.h>

#include <algorithm>

#include "machine/calls.h"
#include "machine/memory_instructions.h"
#include "machine/partial_barriers.h"
#include "machine/services.h"
#include "machine/transfers.h"

namespace gpulab::sim {
namespace {

constexpr int maxResults = 8;
// Lanes at `activemask` wait at most this many rounds for spinning lanes of their warp to reconverge with them.
constexpr int mostRoundsToReconverge = 1000;

template <class Word>
void fillLanes(const Step& step, Word value) {
  alignas(LaneStorage) PerLane<Word> values;
  const LaneMask lanes = step.writableLanes();
  const bool whole = lanes == firstLanes(step.block.warpSize);
  Word* to = whole ? step.words<Word>(step.instruction.operands[0]) : values.data();
  for (int first = 0; first < step.block.warpSize; first += laneGroup) std::fill_n(to + first, laneGroup, value);
  if (!whole) copyLanes(step.storage(step.instruction.operands[0]), values.data(), lanes, sizeof(Word) == 8);
}

void broadcast(const Step& step, std::uint64_t value) {
  step.instruction.operands[0].wide ? fillLanes(step, value) : fillLanes(step, static_cast<std::uint32_t>(value));
}

std::uint64_t specialValue(const Step& step, int lane) {
  const Block& block = step.block;
  const DeviceProfile& profile = block.gpu().profile;
  const int mode = step.instruction.mode;
  switch (static_cast<SpecialRegister>(mode < static_cast<int>(SpecialRegister::lane) ? mode / 3 * 3 : mode)) {
    case SpecialRegister::threadIndex: return step.warp.threadIndex[mode % 3][lane];
    case SpecialRegister::blockSize: return block.launch().block[mode % 3];
    case SpecialRegister::blockIndex: return block.position[mode % 3];
    case SpecialRegister::gridSize: return block.launch().grid[mode % 3];
    case SpecialRegister::lane: return lane;
    case SpecialRegister::warpIndex: return step.warp.index;
    case SpecialRegister::warpCount: return profile.maxThreads / profile.warpSize;
    case SpecialRegister::multiprocessor: return block.index % profile.multiprocessors;
    case SpecialRegister::multiprocessorCount: return profile.multiprocessors;
    case SpecialRegister::lanesEqual: return laneBit(lane);
    case SpecialRegister::lanesBelow: return firstLanes(lane);
    case SpecialRegister::lanesUpTo: return firstLanes(lane + 1);
    case SpecialRegister::lanesAbove: return firstLanes(block.warpSize) & ~firstLanes(lane + 1);
    case SpecialRegister::lanesFrom: return firstLanes(block.warpSize) & ~firstLanes(lane);
    case SpecialRegister::clock:
      return block.launch().clockAtStart + step.warp.clock.read(block.steps, step.instruction.feedsBranchFromMemory);
    case SpecialRegister::dynamicSharedBytes: return block.launch().dynamicSharedBytes;
  }
  return 0;
}

void readSpecial(const Step& step) {
  const int mode = step.instruction.mode;
  const Operand& result = step.instruction.operands[0];
  if (mode < static_cast<int>(SpecialRegister::blockSize) && !result.wide) {
    copyLanes(step.storage(result), step.warp.threadIndex[mode].data(), step.writableLanes(), false);
  } else if ((mode >= static_cast<int>(SpecialRegister::blockSize) && mode < static_cast<int>(SpecialRegister::lane)) ||
             mode == static_cast<int>(SpecialRegister::clock)) {
    broadcast(step, specialValue(step, 0));
  } else {
    forEachLane(step.lanes, [&](int lane) { step.set(result, lane, specialValue(step, lane)); });
  }
}

void loadParameter(const Step& step) {
  const Instruction& instruction = step.instruction;
  const std::vector<std::byte>& arguments = step.block.launch().arguments;
  std::uint64_t bits = 0;
  if (static_cast<std::size_t>(instruction.offset) <= arguments.size() - sizeof bits) {
    std::memcpy(&bits, arguments.data() + instruction.offset, sizeof bits);
  }
  broadcast(step, extend(bits, instruction));
}

[[gnu::always_inline]] inline void compute(const Step& step) {
  const Instruction& instruction = step.instruction;
  std::array<std::byte*, maxOperands> operands;
  const std::size_t count = instruction.operands.size();
  for (std::size_t at = 0; at < count; ++at) operands[at] = step.storage(instruction.operands[at]);
  if (instruction.acrossLanes) step.block.events.matrixInstruction(step);
  const LaneMask lanes = step.writableLanes();
  if (lanes == firstLanes(laneGroup) && !instruction.overwritesSource) {
    instruction.run(reinterpret_cast<void* const*>(operands.data()), instruction.variant);
  } else {
    computeLanes(step, {operands.data(), count}, lanes);
  }
}

// `bases` are where the registers and the constants start.
template <int Groups>
[[gnu::always_inline]] inline void runQuickStep(const QuickStep& step, const std::array<std::byte*, 2>& bases,
                                                LaneMask lanes) {
  for (int group = 0; group < Groups; ++group) {
    const LaneMask groupLanes = lanes >> (group * laneGroup) & firstLanes(laneGroup);
    if (Groups > 1 && groupLanes == 0) continue;
    std::array<void*, 4> operands;
#pragma GCC unroll 4
    for (std::size_t at = 0; at < operands.size(); ++at) {
      operands[at] = bases[at == 0 ? 0 : step.areConstant[at]] + step.offsets[at] +
                     group * sizeof(LaneStorage) * (step.areWide[at] ? 2 : 1);
    }
    if (!step.overwritesSource && (step.isTransient || groupLanes == firstLanes(laneGroup))) {
      step.run(operands.data(), step.variant);
      continue;
    }
    std::array<LaneStorage, 2> staged;
    void* const result = std::exchange(operands[0], staged.data());
    step.run(operands.data(), step.variant);
    copyLanes(result, staged.data(), groupLanes, step.areWide[0]);
  }
}

bool mustWaitToReconverge(const Warp& warp, const LanePath& path) {
  return path.roundsWaited < mostRoundsToReconverge && std::ranges::any_of(warp.paths, [&](const LanePath& other) {
           return other.state == PathState::asleep && other.isBehind(path);
         });
}

// The first position at which the path would reconverge with another ready path.
std::uint32_t reconvergencePoint(const Warp& warp, const LanePath& path) {
  std::uint32_t position = UINT32_MAX;
  for (const LanePath& other : warp.paths) {
    if (other.frame == path.frame && other.state == PathState::ready) position = std::min(position, other.position);
  }
  return position;
}

// Runs the instruction if the same lanes then continue with the next one. Returns false for any other instruction.
[[gnu::always_inline]] inline bool runStraight(const Step& step) {
  const Instruction& instruction = step.instruction;
  switch (instruction.opcode) {
    case Opcode::compute: compute(step); return true;
    case Opcode::copy:
      copyLanes(step.storage(instruction.operands[0]), step.storage(instruction.operands[1]), step.writableLanes(),
                instruction.operands[0].wide);
      return true;
    case Opcode::special: readSpecial(step); return true;
    case Opcode::localAddress:
      broadcast(step, localAddress(step.frame.firstObject + instruction.object) +
                          step.frame.function->objects[instruction.object].lowBits + instruction.offset);
      return true;
    case Opcode::loadParameter: loadParameter(step); return true;
    case Opcode::loadFrame:
    case Opcode::storeFrame: accessFrame(step); return true;
    case Opcode::clearLocal: clearLocalObject(step); return true;
    case Opcode::load: loadFromMemory(step); return true;
    case Opcode::store:
    case Opcode::atomic: accessMemory(step); return true;
    case Opcode::commitCopies: step.warp.asyncCopies.commit(step.lanes); return true;
    case Opcode::waitForCopies: step.warp.asyncCopies.wait(step); return true;
    case Opcode::requireUniform: step.block.events.tileAddressGiven(step); return true;
    case Opcode::fence: step.block.events.fenced(step); return true;
    case Opcode::texture:
    case Opcode::print:
    case Opcode::allocate:
    case Opcode::free:
    case Opcode::launch:
    case Opcode::assertFail:
    case Opcode::trap:
    case Opcode::unsupported: runService(step); return true;
    default: return false;
  }
}

// Runs an instruction that returns control to the scheduler: a call, a return, an exit or a synchronisation.
[[gnu::noinline]] PathEnd leavePath(const Step& step, LanePath path) {
  Warp& warp = step.warp;
  switch (step.instruction.opcode) {
    case Opcode::call: callFunction(step, path.position); return PathEnd::other;
    case Opcode::returnToCaller: returnFromFunction(step); return PathEnd::other;
    case Opcode::exit:
      warp.liveLanes &= ~step.lanes;
      for (Frame* frame = &step.frame; frame != nullptr; frame = frame->caller)
        step.block.leaveFunction(*frame, step.lanes);
      return warp.paths.empty() ? PathEnd::other : PathEnd::mayCompleteCollective;
    case Opcode::collective:
      path.state = PathState::atCollective;
      warp.paths.push_back(path);
      return PathEnd::mayCompleteCollective;
    case Opcode::partialBarrier: arriveAtPartialBarrier(step, path); return PathEnd::other;
    case Opcode::activeMask:
      if (mustWaitToReconverge(warp, path)) {
        path.state = PathState::asleep;
        ++path.roundsWaited;
      } else {
        broadcast(step, step.lanes);
        ++path.position;
      }
      break;
    default: path.state = PathState::atGridBarrier;
  }
  warp.paths.push_back(path);
  return PathEnd::other;
}

// Moves the path to the target of a jump or a branch. If some lanes go further ahead, they become a path of their own.
template <int Groups>
[[gnu::always_inline]] inline void takeBranch(const Step& step, LanePath& path) {
  const Instruction& branch = step.instruction;
  path.position = branch.target;
  if (branch.opcode == Opcode::jump) return;
  const LaneMask taken = path.lanes & lanesWhereSet(step.words<std::uint32_t>(branch.operands[0]), Groups * laneGroup);
  step.block.events.branched(step, taken);
  if (taken == 0) {
    path.position = branch.otherTarget;
  } else if (taken != path.lanes) {
    const LaneMask ahead = branch.target > branch.otherTarget ? taken : path.lanes & ~taken;
    step.warp.paths.push_back({path.frame, std::max(branch.target, branch.otherTarget), ahead, PathState::ready, 0});
    path.position = std::min(branch.target, branch.otherTarget);
    path.lanes &= ~ahead;
  }
}

// A warp has one or two groups of lanes.
template <int Groups>
[[gnu::always_inline]] inline PathEnd runGroups(Block& block, Warp& warp, LanePath path) {
  Frame& frame = *path.frame;
  const Function& function = *frame.function;
  const Instruction* const code = function.code.data();
  const QuickStep* const quickSteps = function.quickSteps.data();
  const std::array bases{reinterpret_cast<std::byte*>(frame.registers.data()),
                         reinterpret_cast<std::byte*>(const_cast<LaneStorage*>(function.constants.data()))};
  const LaneMask lanes = path.lanes, writable = writableLanesOf(frame, lanes, Groups * laneGroup);
  const std::uint32_t meeting = reconvergencePoint(warp, path);
  PathEnd end = PathEnd::other;
  while (path.position < meeting) {
    const std::uint32_t position = path.position++;
    ++block.steps;
    if (quickSteps[position].run != nullptr && !frame.isObserved) {
      runQuickStep<Groups>(quickSteps[position], bases, writable);
      continue;
    }
    const Instruction& instruction = code[position];
    const Step step(block, warp, frame, instruction, lanes);
    if (frame.isObserved || instruction.feedsBranchFromMemory) [[unlikely]]
      block.events.instruction(step);
    if (instruction.opcode == Opcode::barrier) {
      path.position = position;
      path.state = PathState::atBarrier;
      break;
    }
    if (instruction.opcode != Opcode::jump && instruction.opcode != Opcode::branch) {
      if (runStraight(step)) continue;
      return leavePath(step, {&frame, position, lanes, path.state, path.roundsWaited});
    }
    takeBranch<Groups>(step, path);
    if (path.position <= position) {
      block.events.loopRepeated(step, path.lanes, position - path.position);
      if (std::exchange(warp.isSpinning, false)) {
        block.polledThisRound = true;
        path.state = PathState::asleep;
        break;
      }
      if (block.steps >= block.sliceEnd) {
        end = PathEnd::sliceOver;
        break;
      }
    }
    if (path.lanes != lanes) break;
  }
  warp.paths.push_back({&frame, path.position, path.lanes, path.state, path.roundsWaited});
  return end;
}

}  // namespace

void computeLanes(const Step& step, std::span<std::byte* const> operands, LaneMask lanes) {
  const Instruction& instruction = step.instruction;
  std::array<std::array<LaneStorage, 2>, maxResults> results;
  std::array<void*, maxOperands> group;
  const int width = instruction.acrossGroups ? maxLanes : laneGroup;
  for (int first = 0; first < step.block.warpSize; first += width) {
    const LaneMask groupLanes = lanes >> first & firstLanes(width);
    if (groupLanes == 0) continue;
    const auto inGroup = [&](std::size_t at) { return operands[at] + first * (instruction.operands[at].wide ? 8 : 4); };
    const std::size_t staged =
        groupLanes == firstLanes(width) && !instruction.overwritesSource ? 0 : instruction.resultCount;
    for (std::size_t at = 0; at < operands.size(); ++at) group[at] = at < staged ? results[at][0].bytes : inGroup(at);
    instruction.run(group.data(), instruction.variant);
    for (std::size_t at = 0; at < staged; ++at)
      copyLanes(inGroup(at), group[at], groupLanes, instruction.operands[at].wide);
  }
}

void runPrologue(Block& block, Warp& warp) {
  const Function& kernel = *warp.entryFrame->function;
  for (const Instruction& instruction : std::span(kernel.code).first(kernel.prologueLength))
    runStraight({block, warp, *warp.entryFrame, instruction, warp.allLanes});
}

PathEnd runPath(Block& block, Warp& warp, const LanePath& path) {
  return block.warpSize == laneGroup ? runGroups<1>(block, warp, path) : runGroups<2>(block, warp, path);
}

}  // namespace gpulab::sim
