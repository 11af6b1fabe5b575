// The routines work on packed copies of their operands, column by column, all with one type of number.
#pragma once

#include <algorithm>
#include <complex>
#include <stdexcept>

#include "math/compute.h"

namespace gpulab::sim::math {

using gpulab_sim::LibraryCall;
using gpulab_sim::Routine;

// An operand that is absent or is not read has no elements.
template <class Number>
using Arrays = std::vector<std::vector<Number>>;

template <class Number>
constexpr bool isComplex = !std::is_floating_point_v<Number>;

// The headers make only calls that fit, but a judge cannot rely on that.
inline void requireFit(bool fits) {
  if (!fits) throw std::invalid_argument("the operands do not fit");
}

template <class Number>
Number scalar(const std::vector<Number>& operand) {
  return operand.empty() ? Number() : operand[0];
}

// An element of an input that holds indices. Throws BadIndex unless it lies from `least` to `most`.
template <class Number>
std::int64_t indexIn(const Arrays<Number>& inputs, std::size_t input, std::size_t position, std::int64_t least,
                     std::int64_t most) {
  const auto index = static_cast<std::int64_t>(std::clamp<double>(std::real(inputs[input][position]), -1e18, 1e18));
  if (index < least || index > most) throw BadIndex{input, position, index, least, most};
  return index;
}

// These fill the outputs, which have their sizes and hold zeros.
template <class Number>
void computeLinearAlgebra(const LibraryCall& call, const Arrays<Number>& inputs, Arrays<Number>& outputs);
template <class Number>
void computeSparseProduct(const LibraryCall& call, const Arrays<Number>& inputs, Arrays<Number>& outputs);
template <class Number>
void computeFactorisation(const LibraryCall& call, const Arrays<Number>& inputs, Arrays<Number>& outputs);
void computeTransform(const LibraryCall& call, const Arrays<std::complex<double>>& inputs,
                      Arrays<std::complex<double>>& outputs);
void computeRandomNumbers(const LibraryCall& call, const Arrays<double>& inputs, Arrays<double>& outputs);

}  // namespace gpulab::sim::math
