// The routine behind cuSPARSE.
#include "math/routines.h"

namespace gpulab::sim::math {

template <class Number>
void computeSparseProduct(const LibraryCall& call, const Arrays<Number>& inputs, Arrays<Number>& outputs) {
  constexpr std::size_t rowIndices = 5, columnIndices = 6;
  requireFit(inputs.size() == 7 && outputs.size() == 1);
  const std::vector<Number>&values = inputs[1], &b = inputs[2], &c = inputs[4];
  std::vector<Number>& sum = outputs[0];
  const bool isTransposed = call.transposition != gpulab_sim::Transposition::none;
  const std::int64_t depth = call.inputs[2].extent[0], height = call.outputs[0].extent[0],
                     width = call.outputs[0].extent[1], count = std::ssize(values), base = call.firstIndex;
  const std::int64_t rows = isTransposed ? depth : height, columns = isTransposed ? height : depth;
  requireFit(std::ssize(b) == depth * width && (c.empty() || c.size() == sum.size()) &&
             std::ssize(inputs[columnIndices]) == count &&
             std::ssize(inputs[rowIndices]) == (call.hasCompressedRows ? rows + 1 : count));

  const auto addValue = [&](std::int64_t row, std::int64_t at) {
    const std::int64_t column = indexIn(inputs, columnIndices, at, base, base + columns - 1) - base;
    const std::int64_t from = isTransposed ? row : column, to = isTransposed ? column : row;
    for (std::int64_t side = 0; side < width; ++side) sum[side * height + to] += values[at] * b[side * depth + from];
  };
  if (call.hasCompressedRows) {
    for (std::int64_t row = 0; row < rows; ++row) {
      const std::int64_t first = indexIn(inputs, rowIndices, row, base, base + count);
      const std::int64_t end = indexIn(inputs, rowIndices, row + 1, first, base + count);
      for (std::int64_t at = first; at < end; ++at) addValue(row, at - base);
    }
  } else {
    for (std::int64_t at = 0; at < count; ++at)
      addValue(indexIn(inputs, rowIndices, at, base, base + rows - 1) - base, at);
  }
  for (std::size_t at = 0; at < sum.size(); ++at)
    sum[at] = scalar(inputs[0]) * sum[at] + (c.empty() ? Number() : scalar(inputs[3]) * c[at]);
}

template void computeSparseProduct(const LibraryCall&, const Arrays<double>&, Arrays<double>&);
template void computeSparseProduct(const LibraryCall&, const Arrays<std::complex<double>>&,
                                   Arrays<std::complex<double>>&);

}  // namespace gpulab::sim::math
