// What a lab.h gets for <gpu/half.h> when it is compiled for the judge, which has no vendor's headers.
#pragma once

#include "harness/protocol/narrow_float.h"

// Every backend calls the type this, so a function that takes it has one name for the linker.
struct __half : gpulab::harness::Half {  // NOLINT(readability-identifier-naming)
  using NarrowFloat::NarrowFloat;
};
using gpuHalf = __half;
