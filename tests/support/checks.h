// What the tests of the course and the command share.
#pragma once

#include <doctest/doctest.h>

#include <cstdlib>
#include <string>

#include "base/language/phrase.h"
#include "schema/verdict.h"

using gpulab::report::FindingKind;
using gpulab::report::Verdict;

template <>
struct doctest::StringMaker<gpulab::Phrase> {
  static String convert(const gpulab::Phrase& phrase) { return phrase.text().c_str(); }
};

template <>
struct doctest::StringMaker<Verdict> {
  static String convert(Verdict verdict) { return std::string(nameOf(verdict)).c_str(); }
};

inline std::string textOf(std::string text) { return text; }
inline std::string textOf(const char* text) { return text; }
inline std::string textOf(const gpulab::Phrase& phrase) { return phrase.text(); }

#define CHECK_CONTAINS(text, part)                \
  do {                                            \
    const std::string whole = textOf(text);       \
    INFO("in: ", whole);                          \
    CHECK(whole.find(part) != std::string::npos); \
  } while (false)

// The message of the exception that `action` throws.
template <typename Action>
std::string errorOf(Action action) {
  try {
    action();
  } catch (const std::exception& error) {
    return error.what();
  }
  return "(nothing was thrown)";
}

// ctest runs the tests that need a device once for each backend, and names it here.
inline std::string testedBackend() {
  const char* backend = std::getenv("GPULAB_TEST_BACKEND");
  return backend != nullptr ? backend : "sim";
}
