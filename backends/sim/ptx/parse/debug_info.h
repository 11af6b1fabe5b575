// The names, types and places of variables, from the DWARF that clang writes into PTX as text.
#pragma once

#include <deque>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "ptx/parse/data_type.h"
#include "ptx/parse/syntax.h"

namespace gpulab::sim {

struct SourceVariable {
  std::string name;
  const DataType* type = nullptr;
  std::size_t offset = 0;  // From the PTX symbol that holds it.
  std::uint32_t line = 0;  // Of its declaration.
};

struct DebugInfo {
  // By PTX symbol. A function's `__local_depot` holds all its local variables; other symbols hold one.
  std::unordered_map<std::string_view, std::vector<SourceVariable>> variables;
  // By the function's mangled name.
  std::unordered_map<std::string, std::vector<SourceVariable>> parameters;
  std::deque<DataType> types;
};

void readDebugInfo(const ParsedModule& module, DebugInfo& info);

}  // namespace gpulab::sim
