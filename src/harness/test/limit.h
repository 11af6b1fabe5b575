// Limits that a test checks itself, when no counter in lab.toml can express them.
#pragma once

#include "base/language/phrase.h"
#include "harness/protocol/figure.h"

// CHECK_LIMIT("overlap", atMost(share, 0.7), "it takes {} of the time", share) compares a value from the last CALL with
// a bound, and returns whether it is within the bound. If not, the case continues, and ends with the verdict `limit`
// unless another check fails. The message completes "the result is right, but ...". Partial marks depend on the value:
// see docs/grading.md.
#define CHECK_LIMIT(name, figure, ...) ::gpulab::harness::checkLimit(name, figure, ::gpulab::phrase(__VA_ARGS__))

namespace gpulab::harness {

inline Figure atMost(double value, double bound) { return {"", value, bound, true}; }
inline Figure atLeast(double value, double bound) { return {"", value, bound, false}; }

bool checkLimit(const char* name, Figure figure, const Phrase& complaint);

}  // namespace gpulab::harness
