#include "ptx/assembler/assembler.h"

#include <algorithm>

#include "ptx/assembler/order_ops.h"
#include "ptx/assembler/select_ops.h"
#include "ptx/passes/passes.h"

namespace gpulab::sim {
namespace {

// Besides the values of the PTX, a thread holds its stack pointer, addresses and values in flight.
constexpr int extraRegisters = 6;

// nvcc unrolls a loop whose trip count it can compute by 4, and ptxas goes on if the body is small and the step is a
// constant. It then runs the remaining iterations in ever shorter copies.
std::vector<std::uint32_t> unrollFactors(const RegionSource& source, const RegisterFacts& facts, std::size_t ops) {
  constexpr std::size_t mostOpsToUnroll = 100, mostOpsAfterUnrolling = 160;
  const LoopStep step = ops <= mostOpsToUnroll ? loopStepOf(source, facts) : LoopStep::unknown;
  if (step == LoopStep::unknown) return {};
  if (step == LoopStep::invariant) return {4};
  std::vector<std::uint32_t> factors{2};
  while (factors[0] < 8 && 2 * ops * factors[0] <= mostOpsAfterUnrolling)
    factors.insert(factors.begin(), 2 * factors[0]);
  return factors;
}

// Each value that has no register is stored and loaded again once in each run.
void addSpills(Schedule& schedule, int values, SiteId site) {
  if (values <= 0) return;
  MachineOp spill;
  spill.pipe = Pipe::spill;
  spill.weight = static_cast<float>(values);
  spill.site = site;
  spill.result = schedule.slotCount++;
  schedule.ops.insert(schedule.ops.begin(), spill);
}

}  // namespace

void modelAssembler(FlowGraph& graph, int registerLimit, Function& function) {
  const std::vector<RegionSource> sources = findRegions(graph);
  const RegisterFacts facts(graph, sources);
  const std::vector<int> liveValues = countLiveRegisters(
      graph, [&](const Operand& operand) { return !facts[operand].isUniform && !facts[operand].isPredicate; });
  function.liveRegisters = std::ranges::max(liveValues) + extraRegisters;

  for (const RegionSource& source : sources) {
    CodeRegion& region = function.regions.emplace_back();
    for (const RegionInstruction& member : source.instructions) {
      member.instruction->region = &region;
      if (isTraced(*member.instruction, graph)) member.instruction->access = region.accessCount++;
    }
    source.instructions[0].instruction->startsRegion = true;

    const auto scheduleOf = [&](std::uint32_t iterations) {
      return orderOps(selectOps(graph, facts, source, iterations, region.accessCount), iterations, facts.slotCount(),
                      function.liveRegisters);
    };
    Schedule single = scheduleOf(1);
    const int spilled = std::ranges::max(std::span(liveValues).subspan(source.firstBlock, source.blockCount)) +
                        extraRegisters - registerLimit;
    addSpills(single, spilled, source.instructions[0].instruction->site);
    if (spilled <= 0) {
      for (const std::uint32_t factor : unrollFactors(source, facts, single.ops.size())) {
        region.schedules.push_back(scheduleOf(factor));
      }
    }
    region.schedules.push_back(std::move(single));
  }
}

}  // namespace gpulab::sim
