// Limits that a test checks itself, for a lesson that no counter in lab.toml describes.
#pragma once

#include "base/language/phrase.h"
#include "harness/protocol/figure.h"

// CHECK_LIMIT("overlap", atMost(share, 0.7), "it takes {} of the time", share) holds a figure of the last CALL against
// a bound, and gives whether it is kept. If it is not, the case goes on, and ends with the verdict `limit` unless it
// finds worse. The message completes "the result is right, but ...". Marks follow the figure: see docs/grading.md.
#define CHECK_LIMIT(name, figure, ...) ::gpulab::harness::checkLimit(name, figure, ::gpulab::phrase(__VA_ARGS__))

namespace gpulab::harness {

inline Figure atMost(double value, double bound) { return {"", value, bound, true}; }
inline Figure atLeast(double value, double bound) { return {"", value, bound, false}; }

bool checkLimit(const char* name, Figure figure, const Phrase& complaint);

}  // namespace gpulab::harness
