// What an assembler can prove about each register, whichever instruction wrote it.
#pragma once

#include <algorithm>
#include <bit>

#include "ptx/assembler/regions.h"

namespace gpulab::sim {

// The lowest `count` bits of a number are those of `bits`.
struct LowBits {
  static constexpr int most = 16;

  int count = 0;
  std::uint64_t bits = 0;

  static LowBits of(std::uint64_t number) { return {most, number}; }
  [[nodiscard]] int zeros() const { return std::min(count, std::countr_zero(bits)); }
  LowBits operator+(LowBits other) const { return {std::min(count, other.count), bits + other.bits}; }
  LowBits operator*(LowBits other) const {
    return {std::min({count + other.zeros(), other.count + zeros(), most}), bits * other.bits};
  }
  // What is known of a number that is one of the two.
  [[nodiscard]] LowBits either(LowBits other) const {
    return {std::min({count, other.count, std::countr_zero(bits ^ other.bits)}), bits};
  }
};

struct RegisterFact {
  std::optional<LowBits> low;
  int writes = 0;
  bool isUniform = true;  // Equal in all the threads of a block.
  bool isFixed = true;    // It never changes, so it need not be computed inside a loop.
  bool isPredicate = false;
  bool isLoaded = false;  // It may come from global memory.
  ValueSlot slot = 0;     // Not 0 if it carries a value from one run of a region to another.
};

class RegisterFacts {
 public:
  RegisterFacts(const FlowGraph& graph, const std::vector<RegionSource>& regions);

  const RegisterFact& operator[](const Operand& operand) const {
    return operand.constant ? constant_ : facts_[operand.index];
  }
  [[nodiscard]] LowBits lowBitsOf(const Operand& operand) const;
  // The same when a loop is entered, before the loop's own writes.
  [[nodiscard]] LowBits lowBitsOnEntry(const Operand& operand, const RegionSource& loop) const;
  [[nodiscard]] ValueSlot slotCount() const { return slotCount_; }

 private:
  [[nodiscard]] LowBits lowBitsOfResult(const Instruction& instruction) const;
  bool update(const Instruction& instruction);
  void assignSlots(const RegionSource& region);

  const FlowGraph& graph_;
  std::vector<RegisterFact> facts_;
  std::vector<std::vector<const Instruction*>> writers_;
  RegisterFact constant_;
  ValueSlot slotCount_ = 1;
};

// Whether it may read global memory. A generic address usually points there.
bool loadsGlobalMemory(const Instruction& instruction);

enum class LoopStep : std::uint8_t { unknown, invariant, constant };

// How the counter of a loop that may be unrolled advances.
LoopStep loopStepOf(const RegionSource& loop, const RegisterFacts& facts);

}  // namespace gpulab::sim
