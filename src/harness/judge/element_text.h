// Reads and prints an array's elements, whatever their type.
#pragma once

#include <cstddef>
#include <string>

#include "harness/protocol/element.h"

namespace gpulab::harness {

long double valueOf(Element element, const std::byte* bytes);

// Prints enough digits to distinguish the value from its neighbours.
std::string show(Element element, long double value);

}  // namespace gpulab::harness
