// The routines behind cuSOLVER, from the LAPACK that is part of OpenBLAS.
#include "math/routines.h"

// OpenBLAS has no header for these. Fortran takes each argument by address, and then the length of each letter.
// NOLINTBEGIN(readability-identifier-naming)
extern "C" void dgetrf_(), zgetrf_(), dgetrs_(), zgetrs_(), dpotrf_(), zpotrf_(), dpotrs_(), zpotrs_(), dgeqrf_(),
    zgeqrf_(), dormqr_(), zunmqr_(), dsyev_(), zheev_();
// NOLINTEND(readability-identifier-naming)

namespace gpulab::sim::math {
namespace {

// Returns the routine's `info`.
template <class Number, class... Arguments>
int callLapack(void (*real)(), void (*complex)(), Arguments*... arguments) {
  using Function = void (*)(Arguments * ..., int*, std::size_t, std::size_t);
  int info = 0;
  reinterpret_cast<Function>(isComplex<Number> ? complex : real)(arguments..., &info, 1, 1);
  return info;
}

template <class Number>
struct Problem {
  const LibraryCall& call;
  const Arrays<Number>& inputs;
  Arrays<Number>& outputs;

  // Each routine overwrites a copy of its last input. That is `result`, with these sides.
  std::vector<Number>& result = outputs[0];
  int rows = static_cast<int>(call.outputs[0].extent[0]), columns = static_cast<int>(call.outputs[0].extent[1]);
  const char* triangle = call.inputs[0].triangle == gpulab_sim::Triangle::lower ? "L" : "U";
  const char* operation = call.transposition == gpulab_sim::Transposition::none                             ? "N"
                          : isComplex<Number> && call.transposition == gpulab_sim::Transposition::conjugate ? "C"
                                                                                                            : "T";
  int workSize = 66 * std::max(rows, columns);  // It suits LAPACK's blocks of 64.
  std::vector<Number> work = std::vector<Number>(workSize);

  void requireOperands(std::size_t inputCount, std::size_t outputCount) const {
    requireFit(inputs.size() == inputCount && outputs.size() == outputCount);
  }

  int factorLu() {
    requireOperands(1, 3);
    std::vector<int> pivots(std::min(rows, columns));
    const int info = callLapack<Number>(dgetrf_, zgetrf_, &rows, &columns, result.data(), &rows, pivots.data());
    outputs[1].assign(pivots.begin(), pivots.end());
    return info;
  }

  int solveLu() {
    requireOperands(3, 2);
    requireFit(std::ssize(inputs[0]) == std::int64_t{rows} * rows && std::ssize(inputs[1]) == rows);
    std::vector<int> pivots(rows);
    for (int row = 0; row < rows; ++row) pivots[row] = static_cast<int>(indexIn(inputs, 1, row, 1, rows));
    return callLapack<Number>(dgetrs_, zgetrs_, operation, &rows, &columns, inputs[0].data(), &rows, pivots.data(),
                              result.data(), &rows);
  }

  int factorCholesky() {
    requireFit(rows == columns);
    return callLapack<Number>(dpotrf_, zpotrf_, triangle, &rows, result.data(), &rows);
  }

  int solveCholesky() {
    requireFit(std::ssize(inputs[0]) == std::int64_t{rows} * rows);
    return callLapack<Number>(dpotrs_, zpotrs_, triangle, &rows, &columns, inputs[0].data(), &rows, result.data(),
                              &rows);
  }

  int factorQr() {
    requireOperands(1, 3);
    requireFit(std::ssize(outputs[1]) == std::min(rows, columns));
    return callLapack<Number>(dgeqrf_, zgeqrf_, &rows, &columns, result.data(), &rows, outputs[1].data(), work.data(),
                              &workSize);
  }

  int multiplyByQ() {
    requireOperands(3, 2);
    int count = static_cast<int>(inputs[1].size()), side = call.isOnRight ? columns : rows;
    requireFit(count <= side && std::ssize(inputs[0]) == std::int64_t{side} * count);
    std::vector<Number> reflectors = inputs[0];  // LAPACK changes them, and restores them.
    const char* adjoint = *operation == 'N' ? "N" : isComplex<Number> ? "C" : "T";
    return callLapack<Number>(dormqr_, zunmqr_, call.isOnRight ? "R" : "L", adjoint, &rows, &columns, &count,
                              reflectors.data(), &side, inputs[1].data(), result.data(), &rows, work.data(), &workSize);
  }

  int findEigenvectors() {
    requireOperands(1, 3);
    requireFit(rows == columns);
    const char* job = call.outputs[0].triangle == gpulab_sim::Triangle::both ? "V" : "N";
    std::vector<double> values(rows), realWork(3 * values.size());
    const auto solve = [&](auto*... moreWork) {
      return callLapack<Number>(dsyev_, zheev_, job, triangle, &rows, result.data(), &rows, values.data(), work.data(),
                                &workSize, moreWork...);
    };
    const int info = isComplex<Number> ? solve(realWork.data()) : solve();
    outputs[1].assign(values.begin(), values.end());
    return info;
  }

  int solve() {
    switch (call.routine) {
      case Routine::factorLu: return factorLu();
      case Routine::solveLu: return solveLu();
      case Routine::factorCholesky: return factorCholesky();
      case Routine::solveCholesky: return solveCholesky();
      case Routine::factorQr: return factorQr();
      case Routine::multiplyByQ: return multiplyByQ();
      default: return findEigenvectors();
    }
  }
};

}  // namespace

template <class Number>
void computeFactorisation(const LibraryCall& call, const Arrays<Number>& inputs, Arrays<Number>& outputs) {
  requireFit(!inputs.empty() && outputs.size() > 1 && !outputs[0].empty() && call.outputs[0].extent[2] == 1 &&
             inputs.back().size() == outputs[0].size() && std::ranges::max(call.outputs[0].extent) < 1 << 24);
  outputs[0] = inputs.back();
  const int info = Problem<Number>{call, inputs, outputs}.solve();
  outputs.back() = {Number(info)};
  for (std::size_t at = 0; at < outputs.size(); ++at) requireFit(std::ssize(outputs[at]) == call.outputs[at].size());
}

template void computeFactorisation(const LibraryCall&, const Arrays<double>&, Arrays<double>&);
template void computeFactorisation(const LibraryCall&, const Arrays<std::complex<double>>&,
                                   Arrays<std::complex<double>>&);

}  // namespace gpulab::sim::math
