#include "launch/serial_pass.h"

#include <algorithm>

#include "launch/pass_observers.h"

namespace gpulab::sim {
namespace {

// A block that loops without polling is probably stuck. So at most this many blocks are made resident to unblock it.
constexpr std::size_t mostRepeatingBlocks = 8;

std::size_t residentCapacity(const Pass& pass) {
  const Launch& launch = pass.launch;
  const Occupancy occupancy =
      computeOccupancy(pass.gpu.profile, static_cast<int>(volume(launch.block)), launch.kernel->registers,
                       launch.kernel->staticSharedBytes + launch.dynamicSharedBytes);
  return std::max(occupancy.blocks, 1) * pass.gpu.profile.multiprocessors;
}

void runResidentBlocks(Pass& pass) {
  const std::uint64_t blockCount = pass.blockCount;
  const std::size_t capacity = residentCapacity(pass);
  std::uint64_t nextBlock = 0;
  std::deque<Block> blocks;
  std::vector<Block*> resident;
  std::vector<Block*> idle;

  for (std::size_t wanted = 1; nextBlock < blockCount || !resident.empty();) {
    while (resident.size() < wanted && nextBlock < blockCount) {
      if (idle.empty()) idle.push_back(&blocks.emplace_back(pass.workers[0]));
      resident.push_back(idle.back());
      idle.pop_back();
      resident.back()->start(pass.indexOf(nextBlock++));
    }

    std::array<std::size_t, 4> outcomes{};
    const auto blocksThatAre = [&](BlockOutcome outcome) -> std::size_t& {
      return outcomes[static_cast<int>(outcome)];
    };
    std::erase_if(resident, [&](Block* block) {
      const BlockOutcome outcome = block->run();
      ++blocksThatAre(outcome);
      if (outcome == BlockOutcome::finished) idle.push_back(block);
      return outcome == BlockOutcome::finished;
    });

    // A fault stops a GPU. The block that had it has run on as far as it could, to show its other faults too.
    if (pass.workers[0].fault != Fault::none) return;

    const std::size_t limit =
        blocksThatAre(BlockOutcome::repeating) > 0 ? std::min(capacity, mostRepeatingBlocks) : capacity;
    if (blocksThatAre(BlockOutcome::finished) > 0) {
      pass.observers->gridAdvanced();
      wanted = std::max<std::size_t>(resident.size(), 1);
    } else if (nextBlock < blockCount && resident.size() < limit) {
      wanted = std::min(2 * resident.size(), limit);
    } else if (blocksThatAre(BlockOutcome::atGridBarrier) == resident.size()) {
      pass.observers->gridBarrierReached(resident);
      for (Block* block : resident) block->releaseBarrier();
    } else {
      pass.observers->gridStalled({resident, blocksThatAre(BlockOutcome::stalled) == 0, nextBlock < blockCount});
    }
  }
}

}  // namespace

std::optional<Restart> runInOrder(Pass& pass) {
  try {
    runResidentBlocks(pass);
  } catch (const KernelStopped& stopped) {
    if (pass.workers[0].fault == Fault::none) pass.workers[0].fault = stopped.fault;
  } catch (const Restart& restart) {
    return restart;
  }
  return std::nullopt;
}

}  // namespace gpulab::sim
