// Reference results that depend on a whole input. A benchmark's input can be a gigabyte that exists only on the device.
// So these functions regenerate it from its seed, on all cores, and keep only what the comparison needs.
#pragma once

#include <algorithm>
#include <cstdint>
#include <numeric>
#include <vector>

#include "harness/test/compare.h"

namespace gpulab::harness {

double sumOf(const Array<float>& values);

// How often each of the 256 values occurs.
std::vector<std::uint64_t> countBytes(const Array<unsigned char>& bytes);

using Indices = std::vector<std::uint64_t>;  // Indices, in ascending order.

// input[0] + ... + input[place] modulo 2^32, for each place.
std::vector<unsigned> prefixSumsAt(const Array<unsigned>& input, const Indices& places);

// The element that sorting the input would put at each place.
std::vector<unsigned> sortedAt(const Array<unsigned>& input, const Indices& places);

// Like checkEqual, but asks once for all the elements that it compares: answersAt(input, places) is one of the above.
template <typename T, typename Answers>
void checkEqual(const Array<T>& output, Answers answersAt, const Array<T>& input) {
  Indices places = output.data.sampled;
  if (places.empty()) {
    places.resize(output.size());
    std::iota(places.begin(), places.end(), 0);
  }
  std::vector<T> answers = answersAt(input, places);
  checkEqual(output, [&](std::size_t i) { return answers[std::ranges::lower_bound(places, i) - places.begin()]; });
}

}  // namespace gpulab::harness
