// The source's types, to name an element, to tell padding from data, and to show a value.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace gpulab::sim {

struct DataType {
  enum class Kind : std::uint8_t { scalar, pointer, array, structure, opaque };
  enum class Encoding : std::uint8_t { unsignedInteger, signedInteger, floatingPoint, boolean };
  struct Member {
    std::string name;  // Empty for a base class.
    std::size_t offset = 0;
    const DataType* type = nullptr;
  };

  Kind kind = Kind::opaque;
  std::size_t bytes = 0;
  const DataType* element = nullptr;  // Of an array, or what a pointer points to.
  std::vector<Member> members;
  std::size_t alignment = 0;  // Only if the source gives one, as for float4.
  std::size_t nesting = 0;    // The levels of arrays and structs within it.
  std::string name{};
  Encoding encoding = Encoding::unsignedInteger;
  bool isReference = false;
};

// The type at the bottom of nested arrays.
const DataType* innermostElement(const DataType* type);

// Whether a byte of a value carries no data. Unions and bit fields count as padding: any part of them may be unset.
bool isPadding(const DataType& type, std::size_t offset);

// The subscripts of the byte at `offset` in an array, such as "[2][5]". The first may lie outside the array.
std::string subscriptsOf(const DataType& array, std::int64_t offset);

// Rounds toward minus infinity, so that the bytes just before an array belong to element -1.
constexpr std::int64_t elementIndex(std::int64_t offset, std::size_t elementBytes) {
  const auto bytes = static_cast<std::int64_t>(elementBytes);
  return (offset < 0 ? offset - bytes + 1 : offset) / bytes;
}

}  // namespace gpulab::sim
