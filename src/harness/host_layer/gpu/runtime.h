// What a lab.h gets for <gpu/runtime.h> when it is compiled for the judge, which has no vendor's headers. With it,
// lab.h can define a function that both the test and a kernel call.
#pragma once

#define __host__    // NOLINT(readability-identifier-naming)
#define __device__  // NOLINT(readability-identifier-naming)
