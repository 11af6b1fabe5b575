// The quick references, beside the obvious ways to compute the same.
#include "harness/references.h"

#include <doctest/doctest.h>

#include <numeric>

namespace {

using namespace gpulab;
using namespace gpulab::harness;

constexpr std::size_t referenceCount = 200'003;  // Enough to be shared among threads.

template <typename T>
Array<T> fromRecipe(Distribution distribution) {
  Array<T> array({referenceCount}, Role::input);
  array.data.recipe = Recipe{distribution, 7};
  return array;
}

template <typename T>
std::vector<T> allElements(const Array<T>& array) {
  std::vector<T> values(array.size());
  for (std::size_t i = 0; i < values.size(); ++i) values[i] = array[i];
  return values;
}

// Both ends, a repeated index, both sides of a chunk boundary, and indices spread over the rest.
Indices somePlaces() {
  Indices places = {0, 0, 1, 255, 256, 257};
  for (std::size_t place = 511; place < referenceCount; place += 9973) places.push_back(place);
  places.push_back(referenceCount - 1);
  return places;
}

std::vector<unsigned> atSomePlaces(const std::vector<unsigned>& values) {
  std::vector<unsigned> picked;
  for (std::uint64_t place : somePlaces()) picked.push_back(values[place]);
  return picked;
}

}  // namespace

TEST_CASE("sumOf adds every element once") {
  auto values = fromRecipe<float>(wholeNumbers(1, 50));
  std::vector<float> elements = allElements(values);
  CHECK(sumOf(values) == std::accumulate(elements.begin(), elements.end(), 0.0));
  CHECK(sumOf(inputVector<float>({})) == 0);
}

TEST_CASE("countBytes counts random and equal bytes") {
  for (Distribution distribution : {wholeNumbers(0, 255), wholeNumbers(200, 200)}) {
    auto bytes = fromRecipe<unsigned char>(distribution);
    std::vector<std::uint64_t> counts(256);
    for (unsigned char byte : allElements(bytes)) ++counts[byte];
    CHECK(countBytes(bytes) == counts);
  }
}

TEST_CASE("prefixSumsAt agrees with a whole scan") {
  auto input = fromRecipe<unsigned>(usualDistribution<unsigned>());
  std::vector<unsigned> sums = allElements(input);
  CHECK(prefixSumsAt(inputVector(sums), somePlaces()) == prefixSumsAt(input, somePlaces()));
  std::partial_sum(sums.begin(), sums.end(), sums.begin());
  CHECK(prefixSumsAt(input, somePlaces()) == atSomePlaces(sums));
}

TEST_CASE("sortedAt agrees with a whole sort, for wide and for crowded keys") {
  for (Distribution distribution : {usualDistribution<unsigned>(), wholeNumbers(65'530, 65'540)}) {
    auto input = fromRecipe<unsigned>(distribution);
    std::vector<unsigned> keys = allElements(input);
    std::ranges::sort(keys);
    CHECK(sortedAt(input, somePlaces()) == atSomePlaces(keys));
  }
}
