#include <algorithm>
#include <array>
#include <cstring>
#include <map>

#include "base/utility/round_up.h"
#include "ptx/passes/passes.h"

namespace gpulab::sim {
namespace {

// Whether other lanes of the warp may run before these go on, although the basic block has not ended.
bool mayPause(const Instruction& instruction) {
  const Opcode opcode = instruction.opcode;
  return opcode == Opcode::call || opcode == Opcode::barrier || opcode == Opcode::partialBarrier ||
         opcode == Opcode::gridBarrier || opcode == Opcode::collective || opcode == Opcode::activeMask;
}

// Register allocation. Registers that are live in only one basic block reuse storage, so that a warp's state is small
// enough for the host's cache.
class RegisterPlacer {
 public:
  RegisterPlacer(FlowGraph& graph, int warpSize, Function& function)
      : graph_(graph), warpSize_(warpSize), function_(function), registers_(graph.registerCount) {}

  void place() {
    const std::vector<bool> decides = findControlRegisters(graph_);
    for (std::size_t at = 0; at < registers_.size(); ++at)
      registers_[at].outlivesBlock = registers_[at].isControl = decides[at];
    for (const BasicBlock& block : graph_.blocks) {
      for (const Instruction& instruction : block) {
        pausesSoFar_ += mayPause(instruction) ? 1 : 0;
        for (const Operand& source : instruction.sources()) noteAccess(source, block, instruction, true);
        for (const Operand& result : instruction.results()) noteAccess(result, block, instruction, false);
      }
    }
    for (BasicBlock& block : graph_.blocks) {
      for (Instruction& instruction : block) placeOperands(instruction);
    }
  }

 private:
  static constexpr std::uint32_t unplaced = UINT32_MAX;

  using Pool = std::vector<std::uint32_t>;

  struct Register {
    const BasicBlock* block = nullptr;
    const Instruction* lastAccess = nullptr;
    bool outlivesBlock = false;
    bool isControl = false;  // A branch depends on it. Its storage is not reused, because the hang check hashes it.
    bool outlivesPause = false;
    std::size_t pausesBefore = 0;
    std::uint32_t offset = unplaced;
  };

  void noteAccess(const Operand& operand, const BasicBlock& block, const Instruction& instruction, bool reads) {
    if (operand.constant) return;
    Register& entry = registers_[operand.index];
    entry.outlivesBlock |= entry.block == nullptr ? reads : entry.block != &block;
    entry.outlivesPause |= mayPause(instruction) || (entry.block != nullptr && entry.pausesBefore != pausesSoFar_);
    entry.pausesBefore = pausesSoFar_;
    entry.block = &block;
    entry.lastAccess = &instruction;
  }

  void placeOperands(Instruction& instruction) {
    if (instruction.resultCount == 1) {
      const Register& result = registers_[instruction.operands[0].index];
      instruction.isTransient = !result.outlivesBlock && !result.outlivesPause;
    }
    std::vector<std::pair<Pool*, std::uint32_t>> ended;
    for (Operand& operand : instruction.operands) {
      if (operand.constant) {
        operand.index = placeConstant(operand);
        continue;
      }
      Register& entry = registers_[operand.index];
      Pool& pool = unused_[{operand.wide, entry.outlivesPause}];
      if (entry.offset == unplaced) {
        entry.offset = takeStorage(operand.wide, entry.outlivesBlock ? nullptr : &pool);
        if (entry.isControl) function_.controlRegisters.push_back({entry.offset, false, operand.wide});
      }
      operand.index = entry.offset;
      if (!entry.outlivesBlock && entry.lastAccess == &instruction) {
        ended.emplace_back(&pool, operand.index);
        entry.lastAccess = nullptr;
      }
    }
    for (const auto& [pool, offset] : ended) pool->push_back(offset);
    for (const Operand& result : instruction.results()) {
      instruction.overwritesSource |= std::ranges::count(instruction.sources(), result) != 0;
    }
  }

  std::uint32_t takeStorage(bool wide, Pool* pool) {
    if (pool != nullptr && !pool->empty()) {
      const std::uint32_t offset = pool->back();
      pool->pop_back();
      return offset;
    }
    const std::size_t offset = function_.registerBytes;
    function_.registerBytes += warpSize_ * (wide ? 8 : 4);
    return offset;
  }

  std::uint32_t placeConstant(const Operand& operand) {
    const std::size_t end = function_.constants.size() * sizeof(LaneStorage);
    const auto [entry, added] = constantOffsets_.try_emplace({operand.index, operand.wide}, end);
    if (added) {
      const std::size_t bytes = operand.wide ? 8 : 4;
      function_.constants.resize((end + warpSize_ * bytes) / sizeof(LaneStorage));
      std::byte* lanes = reinterpret_cast<std::byte*>(function_.constants.data()) + end;
      for (std::size_t lane = 0; lane < warpSize_; ++lane) {
        std::memcpy(lanes + lane * bytes, &graph_.constants[operand.index], bytes);
      }
    }
    return entry->second;
  }

  FlowGraph& graph_;
  std::size_t warpSize_;
  Function& function_;
  std::vector<Register> registers_;
  std::map<std::pair<bool, bool>, Pool> unused_;  // By width, and by whether they outlive a pause.
  std::size_t pausesSoFar_ = 0;
  std::map<std::pair<std::uint32_t, bool>, std::uint32_t> constantOffsets_;
};

void joinBlocks(FlowGraph& graph, Function& function) {
  std::vector<std::uint32_t> starts;
  for (BasicBlock& block : graph.blocks) {
    starts.push_back(function.code.size());
    if (block.back().opcode == Opcode::jump && block.back().target == starts.size()) block.pop_back();
    std::ranges::move(block, std::back_inserter(function.code));
  }
  for (Instruction& instruction : function.code) {
    if (instruction.opcode == Opcode::jump) instruction.otherTarget = instruction.target;
    if (instruction.opcode != Opcode::jump && instruction.opcode != Opcode::branch) continue;
    instruction.target = starts[instruction.target];
    instruction.otherTarget = starts[instruction.otherTarget];
  }
}

// Lays out the frame. An object that was completely promoted to registers takes no space.
void placeObjects(Function& function) {
  std::vector<bool> used(function.objects.size());
  std::fill_n(used.begin(), function.resultCount + function.parameterCount, true);
  for (const Instruction& instruction : function.code) {
    const Opcode opcode = instruction.opcode;
    if (opcode == Opcode::localAddress || opcode == Opcode::loadFrame || opcode == Opcode::storeFrame) {
      used[instruction.object] = true;
    }
    for (const std::uint32_t object : instruction.callObjects) used[object] = true;
  }
  std::map<std::uint32_t, std::size_t> scopeBytes;
  for (std::size_t at = 0; at < function.objects.size(); ++at) {
    LocalObject& object = function.objects[at];
    if (!used[at]) object.bytes = 0;
    // An access that is aligned by its address is then aligned in the frame too.
    const std::size_t padding = object.bytes != 0 ? object.lowBits % 8 : 0;
    object.offset = scopeBytes[object.callScope] + padding;
    scopeBytes[object.callScope] += roundUp(padding + object.bytes, 8);
  }
  for (LocalObject& object : function.objects) {
    if (object.callScope != 0) object.offset += scopeBytes[0];
    function.frameBytes = std::max(function.frameBytes, object.offset + object.bytes);
  }
}

void numberPatterns(Function& function) {
  constexpr int mostPatterns = 32;
  int count = 0;
  for (Instruction& instruction : function.code) {
    const Opcode opcode = instruction.opcode;
    if (opcode == Opcode::load || opcode == Opcode::store || opcode == Opcode::atomic)
      instruction.pattern = count++ % mostPatterns;
  }
}

QuickStep quickStepFor(const Instruction& instruction) {
  QuickStep quick{nullptr, instruction.variant, instruction.overwritesSource, instruction.isTransient};
  if (instruction.opcode == Opcode::copy) {
    quick.run = operationNamed(instruction.operands[0].wide ? "mov.b64" : "mov.b32").run;
  } else if (instruction.opcode == Opcode::compute && instruction.resultCount == 1 && !instruction.acrossLanes &&
             instruction.operands.size() <= quick.offsets.size()) {
    quick.run = instruction.run;
  }
  for (std::size_t at = 0; quick.run != nullptr && at < instruction.operands.size(); ++at) {
    const Operand& operand = instruction.operands[at];
    quick.offsets[at] = operand.index;
    quick.areConstant[at] = operand.constant;
    quick.areWide[at] = operand.wide;
  }
  return quick;
}

}  // namespace

void assemble(FlowGraph& graph, int warpSize, Function& function) {
  RegisterPlacer(graph, warpSize, function).place();
  joinBlocks(graph, function);
  function.objects = std::move(graph.objects);
  placeObjects(function);
  numberPatterns(function);
  std::ranges::transform(function.code, std::back_inserter(function.quickSteps), quickStepFor);
}

}  // namespace gpulab::sim
