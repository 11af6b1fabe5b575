// The routines work on packed copies of their operands, column by column, all with one type of number.
#pragma once

#include <complex>
#include <stdexcept>

#include "gpulab_sim/library_call.h"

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

// These fill the outputs, which have their sizes and hold zeros.
template <class Number>
void computeLinearAlgebra(const LibraryCall& call, const Arrays<Number>& inputs, Arrays<Number>& outputs);
void computeTransform(const LibraryCall& call, const Arrays<std::complex<double>>& inputs,
                      Arrays<std::complex<double>>& outputs);
void computeRandomNumbers(const LibraryCall& call, const Arrays<double>& inputs, Arrays<double>& outputs);

}  // namespace gpulab::sim::math
