// Values and types as the source would write them.
#pragma once

#include "ptx/parse/data_type.h"

namespace gpulab::sim {

// A number, a pointer, or a 16-bit float, which is a struct in the source.
bool isShownAsNumber(const DataType& type);
bool isFloatingPoint(const DataType& type);

double floatingValueOf(const DataType& type, std::uint64_t bits);
std::int64_t integerValueOf(const DataType& type, std::uint64_t bits);

std::string numberText(const DataType& type, std::uint64_t bits);
std::string typeText(const DataType& type);

// For "float" or "unsigned int". Null for any other name.
const DataType* builtinType(std::string_view name);

}  // namespace gpulab::sim
