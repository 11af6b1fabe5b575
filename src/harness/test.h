// All that a lab's test.cpp includes, besides its lab.h. docs/writing-labs.md shows how to use it.
#pragma once

#include <doctest/doctest.h>

#include "harness/array.h"
#include "harness/benchmark.h"
#include "harness/call.h"
#include "harness/compare.h"
#include "harness/device.h"
#include "harness/picture.h"
#include "harness/provoke.h"
#include "language/language.h"

// Ends the case with a message, formatted as by fmt::format. lab.toml's [messages.zh] translates it.
#define FAIL_BECAUSE(...) FAIL(::gpulab::tr(__VA_ARGS__))

using namespace gpulab::harness;  // NOLINT: a test should read like the mathematics.
