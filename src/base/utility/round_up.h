#pragma once

#include <type_traits>

namespace gpulab {

// The least multiple of `step` that is not below `value`.
template <class Number>
constexpr Number roundUp(Number value, std::type_identity_t<Number> step) {
  return (value + step - 1) / step * step;
}

}  // namespace gpulab
