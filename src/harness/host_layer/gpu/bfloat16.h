// What a lab.h gets for <gpu/bfloat16.h> when it is compiled for the judge, which has no vendor's headers. The vendors
// name the type differently, so lab.h must declare a function that takes it extern "C".
#pragma once

#include "harness/protocol/narrow_float.h"

using gpuBfloat16 = gpulab::harness::Bfloat16;
