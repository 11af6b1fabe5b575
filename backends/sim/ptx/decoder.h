// From a parsed function to the instructions that the interpreter runs.
#pragma once

#include "ptx/code/program.h"

namespace gpulab::sim {

// Never throws: what cannot be decoded becomes an instruction that reports it when it runs.
void decodeFunction(Program& program, Symbol& symbol, Build build, Function& function);

// Marks the functions that an indirect call could reach because the unit's code takes their address.
void markAddressesTaken(const Program& program, const SourceUnit& unit);

}  // namespace gpulab::sim
