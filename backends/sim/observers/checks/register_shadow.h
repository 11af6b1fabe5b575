// Which bits of a frame's registers are undefined, and how they pass through computations.
#pragma once

#include <cstring>

#include "machine/block.h"
#include "observers/origins.h"

namespace gpulab::sim {

// The shadow has the same layout as the registers. It is allocated only when some bit becomes undefined.
class RegisterShadow {
 public:
  void reset() { inUse = false; }
  [[nodiscard]] bool isInUse() const { return inUse && undefinedRegisters != 0; }

  // 0 if the whole register is defined.
  [[nodiscard]] OriginId originOf(const Operand& operand) const {
    return inUse && !operand.constant ? origins[operand.index / sizeof(LaneStorage)] : 0;
  }
  [[nodiscard]] std::uint64_t undefinedBits(const Operand& operand, int lane) const;
  [[nodiscard]] LaneMask undefinedLanes(const Operand& operand, LaneMask lanes) const;

  // Sets which bits are undefined in some lanes of a register.
  void mark(const Step& step, const Operand& result, LaneMask lanes, OriginId origin,
            const PerLane<std::uint64_t>& bits);
  void markDefined(const Step& step, const Operand& result, LaneMask lanes);

  // Computes the shadows of the results. Call it before a `compute` or `copy` instruction runs.
  void propagate(const Step& step);

 private:
  [[nodiscard]] std::byte* shadowOf(const Operand& operand) const {
    return const_cast<std::byte*>(shadows[operand.index / sizeof(LaneStorage)].bytes);
  }
  [[nodiscard]] PerLane<std::uint64_t> moveShadows(const Step& step) const;
  [[nodiscard]] std::uint64_t maskShadows(const Step& step, int lane) const;
  void propagateThroughMatrix(const Step& step, OriginId origin);

  bool inUse = false;
  int undefinedRegisters = 0;
  std::vector<LaneStorage> shadows;
  std::vector<OriginId> origins;  // By offset / sizeof(LaneStorage).
};

}  // namespace gpulab::sim
