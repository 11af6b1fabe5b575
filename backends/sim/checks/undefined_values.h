// Follows values that nothing initialised through registers and memory, bit by bit, and reports them when they decide
// something: a branch, an address, an atomic, or printed text. A result that is never looked at is no fault.
#pragma once

#include "machine/access.h"

namespace gpulab::sim {

struct UndefinedWord {
  std::uint32_t bits;
  OriginId origin;
};

// 0 if the whole register is defined.
inline OriginId originOf(const Frame& frame, const Operand& operand) {
  return frame.undefined.inUse && !operand.constant ? frame.undefined.origins[operand.index / sizeof(LaneStorage)] : 0;
}

// Before each instruction of a frame that has held an undefined value.
void followUndefinedValues(const Step& step);

// After a load or a store of one element that involves an undefined value.
void noteUndefinedLoad(const Access& access, LaneMask lanes, int element);
void noteUndefinedStore(const Access& access, LaneMask lanes, int element, const Operand& value);
// Before an atomic on bytes that are not all defined.
void noteUndefinedUpdate(const Access& access, int lane);

// For shuffles.
UndefinedWord undefinedWordOf(const Frame& frame, const Operand& operand, int lane);
void setUndefinedWord(const Step& step, const Operand& result, int lane, UndefinedWord word);

// The origin of the step's site. `describe` fills in its finding, and is called once a pass.
OriginId originAt(const Step& step, int lane, FindingKind kind, const std::function<void(Finding&)>& describe);

void reportUse(const Step& step, LaneMask lanes, OriginId origin, std::string_view label);

}  // namespace gpulab::sim
