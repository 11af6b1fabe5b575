// Most x86-64 processors have AVX2, but a program cannot count on it. So the lane loops are compiled twice, and one is
// chosen when an instruction is decoded. Both give the same bits.
#pragma once

#include "arithmetic/operation.h"

namespace gpulab::sim {

bool hasWideVectors();

#ifdef __x86_64__
template <LaneFunction run>
[[gnu::target("avx2,fma,bmi2"), gnu::flatten]] void runWithWideVectors(void* const* operands, std::uint32_t variant) {
  run(operands, variant);
}

template <LaneFunction run>
LaneFunction fastest() {
  return hasWideVectors() ? runWithWideVectors<run> : run;
}
#else
template <LaneFunction run>
LaneFunction fastest() {
  return run;
}
#endif

}  // namespace gpulab::sim
