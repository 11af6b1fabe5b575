#include "harness/judge/element_text.h"

#include <fmt/core.h>

#include <cstring>

namespace gpulab::harness {

long double valueOf(Element element, const std::byte* bytes) {
  long double result = 0;
  visitElement(element, [&](auto value) {
    std::memcpy(&value, bytes, sizeof value);
    result = value;
  });
  return result;
}

std::string show(Element element, long double value) {
  if (element == Element::f16 || element == Element::bf16) return fmt::format("{:.5g}", value);
  if (element == Element::f32) return fmt::format("{}", static_cast<float>(value));
  if (element == Element::f64) return fmt::format("{}", static_cast<double>(value));
  return fmt::format("{:.0f}", value);
}

}  // namespace gpulab::harness
