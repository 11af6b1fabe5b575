// The inputs and outputs of a lab's function. They go to device memory unless a test says onHost.
#pragma once

#include <cstddef>
#include <cstring>
#include <limits>
#include <optional>
#include <string>
#include <vector>

#include "harness/protocol/protocol.h"

namespace gpulab::harness {

using Extents = std::vector<std::size_t>;  // The slowest index first: {rows, columns}.

// An array of any element type.
struct ArrayData {
  ArrayData(Element element, std::size_t elementBytes, Extents extents, Role role);

  std::size_t size() const;
  std::size_t byteCount() const { return size() * elementBytes; }
  std::string coordinates(std::size_t index) const;  // "[3][5]"

  // In a benchmark this only stores the seed and the distribution, and the device generates the elements.
  void randomise(Distribution distribution);
  void generate();  // Fills `bytes` from the recipe.

  // Returns the element's bytes. Throws if the output has not been read back in full.
  const std::byte* at(std::size_t index) const;

  Element element;
  std::size_t elementBytes;
  Extents extents;
  Role role;
  Place place = Place::device;
  std::string name;                            // The variable's name in the last CALL.
  std::optional<std::uint64_t> tracedAddress;  // Where it was, if its last CALL has traced values.
  std::optional<Recipe> recipe;
  std::vector<std::byte> bytes;
  std::vector<std::uint64_t> sampled;  // If not empty, `bytes` has only these elements.
};

template <typename T>
class Array {
 public:
  using Value = T;

  Array(Extents extents, Role role) : data(elementOf<T>(), sizeof(T), std::move(extents), role) {
    static_assert(std::is_trivially_copyable_v<T>, "arrays cross to the worker as bytes");
  }

  std::size_t size() const { return data.size(); }

  // An input's values, or an output's after the call.
  T operator[](std::size_t index) const {
    if constexpr (isNumber<T>) {
      if (data.recipe) return static_cast<T>(data.recipe->at(index));
    }
    T value;
    std::memcpy(&value, data.at(index), sizeof value);
    return value;
  }
  T operator()(std::size_t row, std::size_t column) const { return (*this)[row * data.extents.back() + column]; }
  T operator()(std::size_t layer, std::size_t row, std::size_t column) const {
    return (*this)(layer * data.extents[1] + row, column);
  }

  ArrayData data;
};

// Fractions in [-1, 1), or any value of an integer type up to 32 bits.
template <typename T>
constexpr Distribution usualDistribution() {
  if constexpr (std::is_floating_point_v<T> || isNarrowFloat<T>) {
    return between(-1, 1);
  } else {
    using Narrow = std::conditional_t<std::is_signed_v<T>, std::int32_t, std::uint32_t>;
    using Limits = std::numeric_limits<std::conditional_t<(sizeof(T) > sizeof(Narrow)), Narrow, T>>;
    return wholeNumbers(Limits::min(), Limits::max());
  }
}

template <typename T>
Array<T> randomArray(Extents extents, Distribution distribution = usualDistribution<T>()) {
  Array<T> array(std::move(extents), Role::input);
  array.data.randomise(distribution);
  return array;
}
template <typename T>
Array<T> randomVector(std::size_t size, Distribution distribution = usualDistribution<T>()) {
  return randomArray<T>({size}, distribution);
}
template <typename T>
Array<T> randomMatrix(std::size_t rows, std::size_t columns, Distribution distribution = usualDistribution<T>()) {
  return randomArray<T>({rows, columns}, distribution);
}

// An input with values that the test supplies.
template <typename T>
Array<T> inputVector(const std::vector<T>& values) {
  Array<T> array({values.size()}, Role::input);
  const auto* bytes = reinterpret_cast<const std::byte*>(values.data());
  array.data.bytes.assign(bytes, bytes + values.size() * sizeof(T));
  return array;
}

// Outputs are filled with a poison value, so the judge detects elements that the function never writes.
template <typename T>
Array<T> outputArray(Extents extents) {
  return Array<T>(std::move(extents), Role::output);
}
template <typename T>
Array<T> outputVector(std::size_t size) {
  return outputArray<T>({size});
}
template <typename T>
Array<T> outputMatrix(std::size_t rows, std::size_t columns) {
  return outputArray<T>({rows, columns});
}

// Working space for the function. Its contents are not checked.
template <typename T>
Array<T> scratchVector(std::size_t size) {
  return Array<T>({size}, Role::scratch);
}

// An output that starts as a copy of an input.
template <typename T>
Array<T> inPlace(Array<T> input) {
  input.data.role = Role::inPlace;
  return input;
}

template <typename T>
Array<T> onHost(Array<T> array) {
  array.data.place = Place::host;
  return array;
}

// In host memory from gpuMallocHost.
template <typename T>
Array<T> pinned(Array<T> array) {
  array.data.place = Place::pinned;
  return array;
}

// Returns a number from low to high, inclusive. It depends on the seed, like the arrays, so use it for data.
int randomInt(int low, int high);
// Like randomInt(), but the same for every seed. Use it for sizes and counts, so that the verdict on a bug that shows
// only at some sizes does not depend on the seed.
int arbitraryInt(int low, int high);

struct Shape {
  int rows;
  int columns;
};

// For range-based loops. Each appends one arbitrary entry that is no larger than the largest one given.
std::vector<int> sizes(std::vector<int> chosen);
std::vector<Shape> shapes(std::vector<Shape> chosen);

}  // namespace gpulab::harness
