// The C and C++ library as far as device code has it: printf, assert, malloc, new and sleeping.
#pragma once

#include <assert.h>
#include <stdio.h>
#include <stdlib.h>

#include "attributes.h"

extern "C" {
// Clang turns a call to printf into one to vprintf.
__device__ int printf(const char* format, ...);
__device__ int vprintf(const char* format, const char* arguments);
__device__ void* malloc(size_t bytes) __attribute__((nothrow, malloc));
__device__ void free(void* pointer) __attribute__((nothrow));
__device__ void __assertfail(const char* condition, const char* file, unsigned line, const char* function,
                             size_t characterBytes);

// What the C library's assert macro calls.
static GPULAB_DEVICE void __assert_fail(const char* condition, const char* file, unsigned line, const char* function) {
  __assertfail(condition, file, line, function, sizeof(char));
}
}

// A using-declaration covers only the overloads that precede it. So these are repeated, to add the device overloads to
// namespace std.
namespace std {
using ::clock;
using ::free;
using ::malloc;
using ::memcpy;
using ::memset;
using ::printf;
}  // namespace std

// Clang's wrapper of <new> defines the device's operators in terms of malloc. Inlining them puts an allocation at the
// user's line.
#pragma push_macro("__device__")
#undef __device__
#define __device__ __attribute__((device, always_inline, nodebug))
#include <new>
#pragma pop_macro("__device__")

#include <utility>  // Programs rely on getting this from nvcc.

GPULAB_DEVICE void __nanosleep(unsigned nanoseconds) { asm volatile("nanosleep.u32 %0;" : : "r"(nanoseconds)); }
