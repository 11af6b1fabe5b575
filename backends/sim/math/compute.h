// The arithmetic of library calls. The device has checked their memory, and this does the rest.
#pragma once

#include <cstddef>
#include <functional>
#include <optional>

#include "gpulab_sim/library_call.h"

namespace gpulab::sim::math {

using gpulab_sim::ArrayOperand;

// An index in a sparse matrix, or a pivot, that points outside the matrix.
struct BadIndex {
  std::size_t input, position;
  std::int64_t value, least, most;
};

// Where one item of the batch is. Offsets are in bytes from an operand's start.
struct CallMemory {
  std::vector<const std::byte*> inputs;  // Null for one that is not read.
  std::vector<std::byte*> outputs;
  // Null if no input has an unset element.
  std::function<bool(std::size_t input, std::int64_t offset)> isUnset{};
  // The result: the elements that were computed from unset ones.
  std::vector<std::pair<std::size_t, std::int64_t>> unsetOutputs{};
  std::optional<BadIndex> badIndex{};
};

// The rows of this column that are in memory.
inline std::pair<std::int64_t, std::int64_t> storedRows(const ArrayOperand& operand, std::int64_t column) {
  const std::int64_t rows = operand.extent[0], diagonal = operand.hasUnitDiagonal ? 0 : 1;
  if (operand.triangle == gpulab_sim::Triangle::both) return {0, rows};
  if (operand.triangle == gpulab_sim::Triangle::upper) return {0, std::min(column + diagonal, rows)};
  return {std::min(column + 1 - diagonal, rows), rows};
}

// Calls visit(position, offset, count) for the part of each column that is in memory. The position is that of its first
// element in a packed copy.
template <class Visit>
void forEachColumn(const ArrayOperand& operand, Visit visit) {
  const auto [rows, columns, layers] = operand.extent;
  for (std::int64_t layer = 0; layer < layers; ++layer) {
    for (std::int64_t column = 0; column < columns; ++column) {
      const auto [first, end] = storedRows(operand, column);
      const std::int64_t index = first * operand.stride[0] + column * operand.stride[1] + layer * operand.stride[2];
      if (first < end)
        visit((layer * columns + column) * rows + first, index * elementBytes(operand.type), end - first);
    }
  }
}

}  // namespace gpulab::sim::math

// These are all that the device looks up in the shared library.
#pragma GCC visibility push(default)
extern "C" {
// Returns false if the operands do not suit the routine.
bool gpulabSimCompute(const gpulab_sim::LibraryCall& call, gpulab::sim::math::CallMemory& memory);
bool gpulabSimIsZero(const gpulab_sim::ArrayOperand& scalar, const std::byte* start);
}
#pragma GCC visibility pop
