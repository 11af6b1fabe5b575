// From a parsed function to the instructions that the interpreter runs.
#pragma once

#include "ptx/code/program.h"

namespace gpulab::sim {

// An instruction that cannot be decoded becomes one that reports `unsupported` when it runs. Throws UnsupportedPtx only
// if the function exceeds a limit in parse/limits.h.
void decodeFunction(Program& program, Symbol& symbol, Build build, Function& function);

// Marks the functions that an indirect call could reach because the unit's code takes their address.
void markAddressesTaken(const Program& program, const SourceUnit& unit);

}  // namespace gpulab::sim
