// What a lab.h gets for <gpu/half.h> when it is compiled for the judge, which has no vendor's headers.
#pragma once

#include "harness/protocol/narrow_float.h"

// Every backend names the type __half, so a function that takes it has the same mangled name everywhere.
struct __half : gpulab::harness::Half {  // NOLINT(readability-identifier-naming)
  using NarrowFloat::NarrowFloat;
};
using gpuHalf = __half;
