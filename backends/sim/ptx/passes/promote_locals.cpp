#include <map>

#include "ptx/passes/bit_set.h"
#include "ptx/passes/passes.h"

namespace gpulab::sim {
namespace {

// A scalar in a local object that is only ever addressed directly.
struct Slot {
  std::size_t number = 0;
  int bytes = 0;
  bool promotable = true;
  Operand home;
};

using Slots = std::map<std::pair<std::uint32_t, std::int64_t>, Slot>;

bool accessesFrame(const Instruction& instruction) {
  return instruction.opcode == Opcode::loadFrame || instruction.opcode == Opcode::storeFrame;
}

Slot& slotOf(Slots& slots, const Instruction& access) { return slots[{access.object, access.offset}]; }

Slots findSlots(const FlowGraph& graph) {
  Slots slots;
  // Escape analysis. An unnamed object may hold several temporaries, and those below the lowest address that is taken
  // do not escape.
  std::vector<std::int64_t> firstEscaping(graph.objects.size(), INT64_MAX);
  for (const BasicBlock& block : graph.blocks) {
    for (const Instruction& instruction : block) {
      if (instruction.opcode == Opcode::localAddress) {
        std::int64_t& first = firstEscaping[instruction.object];
        first = graph.objects[instruction.object].name.empty() ? std::min(first, instruction.offset) : 0;
      } else if (accessesFrame(instruction)) {
        Slot& slot = slotOf(slots, instruction);
        slot.bytes = std::max<int>(slot.bytes, instruction.elementBytes);
      }
    }
  }
  std::size_t number = 0;
  for (auto at = slots.begin(); at != slots.end(); ++at) {
    const auto [object, offset] = at->first;
    Slot& slot = at->second;
    slot.number = number++;
    if (graph.objects[object].passesArguments || offset + slot.bytes > firstEscaping[object]) slot.promotable = false;
    for (auto next = std::next(at); next != slots.end() && next->first < std::pair(object, offset + slot.bytes);
         ++next) {
      slot.promotable = next->second.promotable = false;
    }
  }
  return slots;
}

void excludeSlotsReadWhileUnset(const FlowGraph& graph, Slots& slots) {
  std::vector<BitSet> maybeUnset(graph.blocks.size(), BitSet(slots.size()));
  maybeUnset[0] = BitSet(slots.size(), true);
  for (bool changed = true; changed;) {
    changed = false;
    for (std::size_t at = 0; at < graph.blocks.size(); ++at) {
      BitSet unset = maybeUnset[at];
      for (const Instruction& instruction : graph.blocks[at]) {
        if (!accessesFrame(instruction)) continue;
        Slot& slot = slotOf(slots, instruction);
        if (instruction.opcode == Opcode::loadFrame) {
          slot.promotable &= !unset.contains(slot.number);
        } else {
          slot.promotable &= instruction.elementBytes == slot.bytes;
          unset.erase(slot.number);
        }
      }
      for (const std::uint32_t next : successors(graph.blocks[at])) {
        changed |= maybeUnset[next].insertAll(unset) && next <= at;
      }
    }
  }
}

Instruction readFromRegister(const Instruction& load, Operand home) {
  const Operand result = load.operands[0];
  if (load.elementBytes >= 4 && result.wide == home.wide) return makeCopy(result, home);
  const std::string sign = load.isSigned ? ".s" : ".u";
  const std::string bits = std::to_string(8 * load.elementBytes);
  return makeCompute(home.wide ? "cvt" + sign + bits + sign + "64" : "cvt" + sign + "32" + sign + bits, {result, home});
}

}  // namespace

void promoteLocals(FlowGraph& graph, Promoted which) {
  Slots slots = findSlots(graph);
  excludeSlotsReadWhileUnset(graph, slots);
  for (auto& [place, slot] : slots) {
    slot.promotable &= which == Promoted::all || graph.objects[place.first].name.empty();
    if (slot.promotable) slot.home = graph.newRegister(slot.bytes == 8);
  }
  for (BasicBlock& block : graph.blocks) {
    for (Instruction& instruction : block) {
      if (!accessesFrame(instruction) || !slotOf(slots, instruction).promotable) continue;
      const Operand home = slotOf(slots, instruction).home;
      const SiteId site = instruction.site;
      instruction = instruction.opcode == Opcode::loadFrame ? readFromRegister(instruction, home)
                                                            : makeCopy(home, instruction.operands[0]);
      instruction.site = site;
    }
  }
}

}  // namespace gpulab::sim
