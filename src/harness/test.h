// All that a lab's test.cpp includes, besides its lab.h. docs/writing-labs.md shows how to use it.
#pragma once

#include <doctest/doctest.h>

#include "harness/array.h"
#include "harness/benchmark.h"
#include "harness/call.h"
#include "harness/compare.h"

using namespace gpulab::harness;  // NOLINT: a test should read like the mathematics.
