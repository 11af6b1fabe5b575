// Packs a call's inputs, runs its routine, and unpacks the results.
#include "math/compute.h"

#include <algorithm>
#include <cstring>
#include <limits>

#include "arithmetic/narrow_format.h"
#include "math/routines.h"

namespace gpulab::sim::math {
namespace {

using gpulab_sim::ElementType;

template <class Format>
struct Narrow {
  std::uint16_t bits;

  Narrow() = default;
  explicit Narrow(double value) : bits(Format::narrow(static_cast<float>(value))) {}
  explicit operator double() const { return Format::widen(bits); }
};

// Calls `visit` with a value of the C++ type that such an element has in memory.
template <class Visit>
void withStoredType(ElementType type, Visit visit) {
  switch (type) {
    case ElementType::f32: return visit(0.0F);
    case ElementType::f64: return visit(0.0);
    case ElementType::complex32: return visit(std::complex<float>());
    case ElementType::complex64: return visit(std::complex<double>());
    case ElementType::f16: return visit(Narrow<Half>());
    case ElementType::bf16: return visit(Narrow<Bfloat>());
    case ElementType::i8: return visit(std::int8_t{0});
    case ElementType::i32: return visit(std::int32_t{0});
    case ElementType::u32: return visit(std::uint32_t{0});
    case ElementType::i64: return visit(std::int64_t{0});
  }
}

template <class Value>
concept HasImaginaryPart = requires(Value value) {
  value.imag();
};

template <class To, class From>
To converted(From value) {
  if constexpr (HasImaginaryPart<From> && HasImaginaryPart<To>) {
    return To(value);
  } else if constexpr (HasImaginaryPart<From>) {
    return converted<To>(value.real());
  } else if constexpr (std::is_integral_v<To>) {
    using Limits = std::numeric_limits<To>;
    return static_cast<To>(std::fmin(std::fmax(std::rint(value), Limits::min()), std::fmin(Limits::max(), 1e18)));
  } else {
    return To(static_cast<double>(value));
  }
}

template <class Visit>
void forEachElement(const ArrayOperand& operand, Visit visit) {
  const std::int64_t step = operand.stride[0] * elementBytes(operand.type);
  forEachColumn(operand, [&](std::int64_t position, std::int64_t offset, std::int64_t count) {
    for (std::int64_t row = 0; row < count; ++row) visit(position + row, offset + row * step);
  });
}

// Adds the elements of a square matrix that are not in memory.
template <class Number>
void completeTriangle(const ArrayOperand& operand, std::vector<Number>& packed) {
  const std::int64_t side = operand.extent[0];
  requireFit(operand.extent[1] == side && operand.extent[2] == 1);
  for (std::int64_t column = 0; column < side; ++column) {
    const auto [first, end] = storedRows(operand, column);
    for (std::int64_t row = first; operand.isSymmetric && row < end; ++row)
      packed[row * side + column] = packed[column * side + row];
    if (operand.hasUnitDiagonal) packed[column * side + column] = 1;
  }
}

template <class Number>
std::vector<Number> pack(const ArrayOperand& operand, const std::byte* start) {
  if (!operand.isConstant && start == nullptr) return {};
  std::vector<Number> packed(operand.size(), converted<Number>(std::complex(operand.value[0], operand.value[1])));
  if (!operand.isConstant) {
    withStoredType(operand.type, [&]<class Stored>(Stored /*type*/) {
      forEachElement(operand, [&](std::int64_t position, std::int64_t offset) {
        packed[position] = converted<Number>(*reinterpret_cast<const Stored*>(start + offset));
      });
    });
  }
  if (operand.isNegated) std::ranges::transform(packed, packed.begin(), std::negate());
  if constexpr (isComplex<Number>) {
    if (operand.isConjugated) std::ranges::transform(packed, packed.begin(), [](Number z) { return std::conj(z); });
  }
  if (operand.triangle != gpulab_sim::Triangle::both) completeTriangle(operand, packed);
  return packed;
}

template <class Number>
void unpack(const ArrayOperand& operand, const std::vector<Number>& packed, std::byte* start) {
  withStoredType(operand.type, [&]<class Stored>(Stored /*type*/) {
    forEachElement(operand, [&](std::int64_t position, std::int64_t offset) {
      *reinterpret_cast<Stored*>(start + offset) = converted<Stored>(packed[position]);
    });
  });
}

template <class Number>
using RoutineFunction = void (*)(const LibraryCall&, const Arrays<Number>&, Arrays<Number>&);

template <class Number>
Arrays<Number> resultsOf(const LibraryCall& call, RoutineFunction<Number> routine, const Arrays<Number>& inputs) {
  Arrays<Number> outputs;
  for (const ArrayOperand& output : call.outputs) outputs.emplace_back(output.size());
  routine(call, inputs, outputs);
  return outputs;
}

// The routine runs a second time, with NaN for each unset element and 1 for the others. A NaN spreads to exactly those
// results that depend on it. The indices of a sparse matrix keep their values.
template <class Number>
void findUnsetOutputs(const LibraryCall& call, RoutineFunction<Number> routine, Arrays<Number> inputs,
                      CallMemory& memory) {
  for (std::size_t input = 0; input < inputs.size(); ++input) {
    const ArrayOperand& operand = call.inputs[input];
    const bool holdsIndices = call.routine == Routine::sparseProduct && input >= 5;
    if (memory.inputs[input] == nullptr || holdsIndices) continue;
    forEachElement(operand, [&](std::int64_t position, std::int64_t offset) {
      inputs[input][position] = converted<Number>(memory.isUnset(input, offset) ? std::nan("") : 1);
    });
    if (operand.triangle != gpulab_sim::Triangle::both) completeTriangle(operand, inputs[input]);
  }
  // Every result of a factorisation is taken to depend on every input.
  const bool dependsOnAll = isFactorisation(call.routine);
  const Arrays<Number> outputs = dependsOnAll ? Arrays<Number>() : resultsOf(call, routine, inputs);
  for (std::size_t output = 0; output < call.outputs.size(); ++output) {
    forEachElement(call.outputs[output], [&](std::int64_t position, std::int64_t offset) {
      if (dependsOnAll || std::isnan(std::real(outputs[output][position])))
        memory.unsetOutputs.emplace_back(output, offset);
    });
  }
}

template <class Number>
void run(const LibraryCall& call, RoutineFunction<Number> routine, CallMemory& memory) {
  Arrays<Number> inputs;
  for (std::size_t at = 0; at < call.inputs.size(); ++at)
    inputs.push_back(pack<Number>(call.inputs[at], memory.inputs[at]));
  const Arrays<Number> outputs = resultsOf(call, routine, inputs);
  if (memory.isUnset) findUnsetOutputs(call, routine, std::move(inputs), memory);
  for (std::size_t at = 0; at < outputs.size(); ++at) unpack(call.outputs[at], outputs[at], memory.outputs[at]);
}

void runInWidestType(const LibraryCall& call, CallMemory& memory) {
  if (call.routine >= Routine::randomBits) return run<double>(call, computeRandomNumbers, memory);
  if (call.routine >= Routine::forwardTransform) return run<std::complex<double>>(call, computeTransform, memory);
  const auto uses = [&](ElementType type) {
    return std::ranges::count(call.inputs, type, &ArrayOperand::type) +
               std::ranges::count(call.outputs, type, &ArrayOperand::type) !=
           0;
  };
  const bool needsDouble = uses(ElementType::f64) || uses(ElementType::complex64) || uses(ElementType::i32);
  const bool usesComplex = uses(ElementType::complex32) || uses(ElementType::complex64);
  if (call.routine == Routine::sparseProduct) {
    usesComplex ? run<std::complex<double>>(call, computeSparseProduct, memory)
                : run<double>(call, computeSparseProduct, memory);
  } else if (isFactorisation(call.routine)) {
    usesComplex ? run<std::complex<double>>(call, computeFactorisation, memory)
                : run<double>(call, computeFactorisation, memory);
  } else if (usesComplex) {
    needsDouble ? run<std::complex<double>>(call, computeLinearAlgebra, memory)
                : run<std::complex<float>>(call, computeLinearAlgebra, memory);
  } else {
    needsDouble ? run<double>(call, computeLinearAlgebra, memory) : run<float>(call, computeLinearAlgebra, memory);
  }
}

}  // namespace
}  // namespace gpulab::sim::math

bool gpulabSimCompute(const gpulab_sim::LibraryCall& call, gpulab::sim::math::CallMemory& memory) try {
  gpulab::sim::math::runInWidestType(call, memory);
  return true;
} catch (const gpulab::sim::math::BadIndex& index) {
  memory.badIndex = index;
  return false;
} catch (const std::invalid_argument&) {
  return false;
}

bool gpulabSimIsZero(const gpulab_sim::ArrayOperand& scalar, const std::byte* start) {
  const std::vector packed = gpulab::sim::math::pack<std::complex<double>>(scalar, start);
  return !packed.empty() && packed[0] == 0.0;
}
