// Changes to clang's LLVM IR, before it is optimised.
#pragma once

#include <string>

namespace gpulab::sim {

// The results of __builtin_constant_p and __builtin_object_size depend on the optimiser, so the two builds could run
// different code. This replaces each with its result for "not known".
std::string withoutOptimizerQueries(const std::string& intermediateCode);

// nvcc copies a struct that is aligned to 16 bytes with accesses of 16 bytes, which fault at any other alignment. Clang
// uses narrower ones. This makes such copies as wide as nvcc's.
std::string withWideCopies(const std::string& intermediateCode, bool isOptimized);

// In CUB's block scan, the first warp applies the operator to a prefix that nothing has set, and discards the result.
// This starts that variable at zero, so that an operator with a branch gets no finding.
std::string withCubsPrefixSet(const std::string& intermediateCode);

// Clang 14 assumes that no intrinsic changes a static __shared__ array, and so moves loads across __syncthreads(). This
// puts an empty `asm` that may change any memory on each side of a barrier.
std::string withOpaqueBarriers(const std::string& intermediateCode);

// A GPU's compiler knows the warp size, and unrolls the loops that depend on it.
bool usesWarpSize(const std::string& intermediateCode);
std::string withWarpSize(std::string intermediateCode, int lanes);

// nvcc cannot count the iterations of a loop whose counter may wrap around in steps that are not constant, as in
// `i += blockDim.x`, so it does not unroll one. PTX does not show which additions may wrap. This gives such loops the
// pragma `nounroll`, which it does show. So do loops with `#pragma unroll 1`, which clang 14 leaves out of the PTX.
std::string withRolledLoopsMarked(const std::string& intermediateCode);

}  // namespace gpulab::sim
