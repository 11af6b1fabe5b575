// A call of a math library such as cuBLAS, as its header describes it to the device: one of a few routines, on arrays
// with any strides.
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <tuple>
#include <vector>

#include "runtime_types.h"

namespace gpulab_sim {

enum class ElementType : std::uint8_t { f32, f64, complex32, complex64, f16, bf16, i8, i32, u32, i64 };
constexpr ElementType lastOf(ElementType) { return ElementType::i64; }

constexpr std::int64_t elementBytes(ElementType type) {
  constexpr std::int64_t bytes[] = {4, 8, 8, 16, 2, 2, 1, 4, 4, 8};
  return bytes[static_cast<int>(type)];
}

// The part of a matrix that is in memory. The rest is zero, or its mirror image.
enum class Triangle : std::uint8_t { both, lower, upper };
constexpr Triangle lastOf(Triangle) { return Triangle::upper; }

struct ArrayOperand {
  std::string name{};  // As in the library's manual. An operand without one is absent.
  std::uint64_t start = 0;
  ElementType type = ElementType::f32;
  std::array<std::int64_t, 3> extent{1, 1, 1};  // A matrix has its rows first.
  std::array<std::int64_t, 3> stride{1, 0, 0};  // In elements.
  std::int64_t batchStride = 0;
  bool isPointerArray = false;  // `start` holds a pointer for each item of the batch.
  bool mayBePageable = false;   // For a result that the host waits for.
  bool isConstant = false;      // It is in no memory, and every element is `value`.
  std::array<double, 2> value{};
  bool isNegated = false;
  bool isConjugated = false;
  Triangle triangle = Triangle::both;
  bool isSymmetric = false;
  bool hasUnitDiagonal = false;
  std::int32_t factor = -1;  // The position of the input that scales it. If that is 0, it is not read.

  [[nodiscard]] bool isInMemory() const { return !name.empty() && !isConstant; }
  [[nodiscard]] std::int64_t size() const { return extent[0] * extent[1] * extent[2]; }

  auto fields() {
    return std::tie(name, start, type, extent, stride, batchStride, isPointerArray, mayBePageable, isConstant, value,
                    isNegated, isConjugated, triangle, isSymmetric, hasUnitDiagonal, factor);
  }
};

// Each comment gives the inputs, and what the outputs get.
enum class Routine : std::uint8_t {
  product,      // alpha, A, B, beta, C, bias, P: the activation of alpha A B + beta C + bias, and then that sum itself
  combination,  // a, x, b, y, c, d: a x + b y, and then c x + d y
  solution,     // alpha, A, B: the X for which A X = alpha B, where A is triangular
  norm,         // x
  sumOfMagnitudes,
  positionOfLargest,
  positionOfSmallest,
  sparseProduct,  // alpha, values, B, beta, C, rows, columns: alpha A B + beta C
  // These are LAPACK's. The last output of each is its `info`.
  factorLu,          // A: the factors, and the pivots
  solveLu,           // factors, pivots, B: X
  factorCholesky,    // A: the factor
  solveCholesky,     // factor, B: X
  factorQr,          // A: R and the reflectors, and their scales
  multiplyByQ,       // reflectors, scales, C: the product
  eigenvectors,      // A, which is Hermitian: the vectors, and the values
  forwardTransform,  // x: where one side is real, the other holds only half of the first axis
  inverseTransform,
  randomBits,  // none
  randomUniform,
  randomNormal,  // mean, deviation
  randomLogNormal,
};
constexpr Routine lastOf(Routine) { return Routine::randomLogNormal; }

constexpr bool isFactorisation(Routine routine) {
  return routine >= Routine::factorLu && routine <= Routine::eigenvectors;
}

// The last multiplies by the slope of GELU at the input P.
enum class Activation : std::uint8_t { none, relu, gelu, geluGradient };
constexpr Activation lastOf(Activation) { return Activation::geluGradient; }

enum class Transposition : std::uint8_t { none, plain, conjugate };
constexpr Transposition lastOf(Transposition) { return Transposition::conjugate; }

struct LibraryCall {
  std::string name{};
  Routine routine = Routine::product;
  std::vector<ArrayOperand> inputs{};
  std::vector<ArrayOperand> outputs{};
  std::int64_t batch = 1;
  Activation activation = Activation::none;
  bool mayUseTensorCores = false;  // It affects only the time.
  std::uint64_t seed = 0;
  std::uint64_t firstRandomWord = 0;
  // Of a sparse matrix. Compressed rows are offsets into `values`, and the others have one index for each value.
  bool hasCompressedRows = false;
  std::int32_t firstIndex = 0;
  // What is done to the sparse matrix, the factors or Q, and whether Q is the right factor.
  Transposition transposition = Transposition::none;
  bool isOnRight = false;

  auto fields() {
    return std::tie(name, routine, inputs, outputs, batch, activation, mayUseTensorCores, seed, firstRandomWord,
                    hasCompressedRows, firstIndex, transposition, isOnRight);
  }
};

}  // namespace gpulab_sim

#pragma GCC visibility push(default)
extern "C" {
// Queues the call. `device` is the one that the library's handle was made on.
cudaError_t gpulabSimCallLibrary(const gpulab_sim::LibraryCall* call, cudaStream_t stream, int device);
// These report a mistake at the caller's line.
void gpulabSimRejectArgument(const char* function, const char* argument, long long value, long long least,
                             bool mustBeEqual);
void gpulabSimRejectHandle(const char* function);
// Reports what the simulator lacks, and ends the program.
[[noreturn]] void gpulabSimLacks(const char* feature);
}
#pragma GCC visibility pop
