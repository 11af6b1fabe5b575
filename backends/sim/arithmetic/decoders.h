// One decoder for each family of instructions. Each returns nothing for an opcode of another family.
#pragma once

#include "arithmetic/lanewise.h"

namespace gpulab::sim {

MaybeOperation decodeInteger(OpcodeText& opcode);
MaybeOperation decodeBitwise(OpcodeText& opcode);
MaybeOperation decodeComparison(OpcodeText& opcode);
MaybeOperation decodeFloating(OpcodeText& opcode);
MaybeOperation decodeApproximate(OpcodeText& opcode);
MaybeOperation decodeNarrow(OpcodeText& opcode);
MaybeOperation decodeConversion(OpcodeText& opcode);
MaybeOperation decodeVideo(OpcodeText& opcode);
MaybeOperation decodeMatrix(OpcodeText& opcode);

}  // namespace gpulab::sim
