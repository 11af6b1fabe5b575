// One decoder for each family of instructions. Each returns nothing for an opcode of another family.
#pragma once

#include "arithmetic/lanewise.h"

namespace gpulab::sim {

MaybeOperation decodeInteger(Opcode& opcode);
MaybeOperation decodeBitwise(Opcode& opcode);
MaybeOperation decodeComparison(Opcode& opcode);
MaybeOperation decodeFloating(Opcode& opcode);
MaybeOperation decodeApproximate(Opcode& opcode);
MaybeOperation decodeNarrow(Opcode& opcode);
MaybeOperation decodeConversion(Opcode& opcode);
MaybeOperation decodeVideo(Opcode& opcode);
MaybeOperation decodeMatrix(Opcode& opcode);

}  // namespace gpulab::sim
