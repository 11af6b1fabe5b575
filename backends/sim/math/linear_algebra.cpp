// The routines behind cuBLAS.
#include <cblas.h>

#include <algorithm>
#include <numbers>

#include "math/routines.h"

namespace gpulab::sim::math {
namespace {

using gpulab_sim::Activation;

// CBLAS takes a real scalar by value, and a complex one by address.
template <class Number>
auto asArgument(const Number& value) {
  if constexpr (isComplex<Number>) {
    return &value;
  } else {
    return value;
  }
}

template <class Number>
constexpr std::size_t typeIndex = (isComplex<Number> ? 2 : 0) + (sizeof(std::real(Number())) == 8 ? 1 : 0);

template <class Number>
void addScaled(Number factor, const std::vector<Number>& addend, std::vector<Number>& sum) {
  if (addend.empty() || factor == Number()) return;
  requireFit(addend.size() == sum.size());
  for (std::size_t at = 0; at < sum.size(); ++at) sum[at] += factor * addend[at];
}

// GELU is the approximation with tanh, as in cuBLASLt.
double activate(Activation activation, double value, double before) {
  constexpr double cubic = 0.044715, scale = std::numbers::sqrt2 * std::numbers::inv_sqrtpi;
  if (activation == Activation::relu) return value < 0 ? 0 : value;
  const double x = activation == Activation::gelu ? value : before;
  const double tanh = std::tanh(scale * (x + cubic * x * x * x));
  if (activation == Activation::gelu) return x * (1 + tanh) / 2;
  return value * (1 + tanh + x * (1 - tanh * tanh) * scale * (1 + 3 * cubic * x * x)) / 2;
}

template <class Number>
void multiply(const LibraryCall& call, const Arrays<Number>& inputs, Arrays<Number>& outputs) {
  requireFit(inputs.size() == 7);
  const std::vector<Number>&a = inputs[1], &b = inputs[2], &before = inputs[6];
  std::vector<Number>& sum = outputs[0];
  const std::int64_t rows = call.outputs[0].extent[0], columns = call.outputs[0].extent[1],
                     depth = call.inputs[1].extent[1];
  if (!a.empty() && !b.empty() && !sum.empty()) {
    requireFit(std::ssize(a) == rows * depth && std::ssize(b) == depth * columns);
    const auto gemm = std::get<typeIndex<Number>>(std::make_tuple(cblas_sgemm, cblas_dgemm, cblas_cgemm, cblas_zgemm));
    const Number alpha = scalar(inputs[0]), zero{};
    gemm(CblasColMajor, CblasNoTrans, CblasNoTrans, rows, columns, depth, asArgument(alpha), a.data(), rows, b.data(),
         depth, asArgument(zero), sum.data(), rows);
  }
  addScaled(scalar(inputs[3]), inputs[4], sum);
  addScaled(Number(1), inputs[5], sum);
  if (outputs.size() > 1) addScaled(Number(1), sum, outputs[1]);
  if (call.activation == Activation::none) return;
  requireFit(call.activation != Activation::geluGradient || before.size() == sum.size());
  for (std::size_t at = 0; at < sum.size(); ++at)
    sum[at] = activate(call.activation, std::real(sum[at]), at < before.size() ? std::real(before[at]) : 0);
}

template <class Number>
void combine(const Arrays<Number>& inputs, Arrays<Number>& outputs) {
  requireFit(outputs.size() <= 2 && inputs.size() == 2 + 2 * outputs.size());
  for (std::size_t at = 0; at < outputs.size(); ++at) {
    addScaled(scalar(inputs[at == 0 ? 0 : 4]), inputs[1], outputs[at]);
    addScaled(scalar(inputs[at == 0 ? 2 : 5]), inputs[3], outputs[at]);
  }
}

template <class Number>
void solve(const LibraryCall& call, const Arrays<Number>& inputs, std::vector<Number>& solution) {
  const std::int64_t rows = call.outputs[0].extent[0], columns = call.outputs[0].extent[1];
  requireFit(inputs.size() == 3 && std::ssize(inputs[1]) == rows * rows);
  if (solution.empty()) return;
  addScaled(scalar(inputs[0]), inputs[2], solution);
  const auto trsm = std::get<typeIndex<Number>>(std::make_tuple(cblas_strsm, cblas_dtrsm, cblas_ctrsm, cblas_ztrsm));
  const Number one = 1;
  trsm(CblasColMajor, CblasLeft, call.inputs[1].triangle == gpulab_sim::Triangle::lower ? CblasLower : CblasUpper,
       CblasNoTrans, CblasNonUnit, rows, columns, asArgument(one), inputs[1].data(), rows, solution.data(), rows);
}

template <class Number>
double reduce(Routine routine, const std::vector<Number>& x) {
  constexpr std::size_t type = typeIndex<Number>;
  const auto count = static_cast<int>(x.size());
  if (routine == Routine::norm) {
    return std::get<type>(std::make_tuple(cblas_snrm2, cblas_dnrm2, cblas_scnrm2, cblas_dznrm2))(count, x.data(), 1);
  }
  const auto magnitude = [](Number z) -> double { return std::abs(std::real(z)) + std::abs(std::imag(z)); };
  double sum = 0;
  for (const Number& element : x) sum += magnitude(element);
  if (routine == Routine::sumOfMagnitudes || x.empty() || std::isnan(sum)) return sum;
  const auto found = routine == Routine::positionOfLargest ? std::ranges::max_element(x, {}, magnitude)
                                                           : std::ranges::min_element(x, {}, magnitude);
  return static_cast<double>(found - x.begin() + 1);  // BLAS counts from 1.
}

}  // namespace

template <class Number>
void computeLinearAlgebra(const LibraryCall& call, const Arrays<Number>& inputs, Arrays<Number>& outputs) {
  requireFit(!inputs.empty() && !outputs.empty());
  if (call.routine == Routine::product) return multiply(call, inputs, outputs);
  if (call.routine == Routine::combination) return combine(inputs, outputs);
  if (call.routine == Routine::solution) return solve(call, inputs, outputs[0]);
  requireFit(outputs[0].size() == 1);
  outputs[0][0] = reduce(call.routine, inputs[0]);
}

template void computeLinearAlgebra(const LibraryCall&, const Arrays<float>&, Arrays<float>&);
template void computeLinearAlgebra(const LibraryCall&, const Arrays<double>&, Arrays<double>&);
template void computeLinearAlgebra(const LibraryCall&, const Arrays<std::complex<float>>&,
                                   Arrays<std::complex<float>>&);
template void computeLinearAlgebra(const LibraryCall&, const Arrays<std::complex<double>>&,
                                   Arrays<std::complex<double>>&);

}  // namespace gpulab::sim::math
