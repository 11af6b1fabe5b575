#include "observers/debugger/value_text.h"

#include <fmt/core.h>

#include <bit>
#include <map>

#include "arithmetic/narrow_format.h"

namespace gpulab::sim {
namespace {

bool isNarrowFloat(const DataType& type) { return type.name == "__half" || type.name == "__nv_bfloat16"; }

}  // namespace

bool isFloatingPoint(const DataType& type) {
  return type.encoding == DataType::Encoding::floatingPoint || isNarrowFloat(type);
}

bool isShownAsNumber(const DataType& type) {
  const bool isScalar =
      type.kind == DataType::Kind::scalar || type.kind == DataType::Kind::pointer || isNarrowFloat(type);
  return isScalar && type.bytes != 0 && type.bytes <= sizeof(std::uint64_t);
}

std::int64_t integerValueOf(const DataType& type, std::uint64_t bits) {
  if (isFloatingPoint(type)) return std::llround(std::trunc(floatingValueOf(type, bits)));
  const std::size_t unused = 64 - 8 * type.bytes;
  return type.encoding == DataType::Encoding::signedInteger ? static_cast<std::int64_t>(bits << unused) >> unused
                                                            : static_cast<std::int64_t>(bits << unused >> unused);
}

double floatingValueOf(const DataType& type, std::uint64_t bits) {
  if (!isFloatingPoint(type)) return static_cast<double>(integerValueOf(type, bits));
  if (type.bytes == sizeof(double)) return std::bit_cast<double>(bits);
  if (type.bytes == sizeof(float)) return std::bit_cast<float>(static_cast<std::uint32_t>(bits));
  const auto narrow = static_cast<std::uint16_t>(bits);
  return type.name == "__half" ? Half::widen(narrow) : Bfloat::widen(narrow);
}

std::string numberText(const DataType& type, std::uint64_t bits) {
  if (type.kind == DataType::Kind::pointer) return fmt::format("{:#x}", bits);
  if (isFloatingPoint(type)) {
    const double value = floatingValueOf(type, bits);
    if (std::isnan(value)) return "nan";
    return type.bytes == sizeof(double) ? fmt::format("{}", value) : fmt::format("{}", static_cast<float>(value));
  }
  const std::int64_t value = integerValueOf(type, bits);
  if (type.encoding == DataType::Encoding::boolean) return value != 0 ? "true" : "false";
  return type.encoding == DataType::Encoding::signedInteger ? std::to_string(value)
                                                            : std::to_string(static_cast<std::uint64_t>(value));
}

std::string typeText(const DataType& type) {
  if (type.kind == DataType::Kind::pointer) return typeText(*type.element) + (type.isReference ? '&' : '*');
  std::string sizes;
  const DataType* element = &type;
  for (; element->kind == DataType::Kind::array; element = element->element)
    sizes += fmt::format("[{}]", element->bytes / std::max<std::size_t>(element->element->bytes, 1));
  if (element != &type) return typeText(*element) + sizes;
  return !type.name.empty() ? type.name : type.bytes == 0 ? "void" : "struct";
}

const DataType* builtinType(std::string_view name) {
  using Encoding = DataType::Encoding;
  static const auto types = [] {
    std::map<std::string, DataType, std::less<>> all;
    const auto add = [&](const std::string& typeName, std::size_t bytes, Encoding encoding) {
      all[typeName] = {DataType::Kind::scalar, bytes, nullptr, {}, 0, 0, typeName, encoding};
    };
    for (const auto& [integer, bytes] :
         {std::pair("char", 1), {"short", 2}, {"int", 4}, {"long", 8}, {"long long", 8}}) {
      add(integer, bytes, Encoding::signedInteger);
      add(std::string("unsigned ") + integer, bytes, Encoding::unsignedInteger);
      add(fmt::format("int{}_t", 8 * bytes), bytes, Encoding::signedInteger);
      add(fmt::format("uint{}_t", 8 * bytes), bytes, Encoding::unsignedInteger);
    }
    add("unsigned", 4, Encoding::unsignedInteger);
    add("size_t", 8, Encoding::unsignedInteger);
    add("bool", 1, Encoding::boolean);
    add("float", 4, Encoding::floatingPoint);
    add("double", 8, Encoding::floatingPoint);
    add("__half", 2, Encoding::floatingPoint);
    add("__nv_bfloat16", 2, Encoding::floatingPoint);
    all["half"] = all["gpuHalf"] = all["__half"];
    return all;
  }();
  const auto found = types.find(name);
  return found != types.end() ? &found->second : nullptr;
}

}  // namespace gpulab::sim
