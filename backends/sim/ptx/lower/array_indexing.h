// Recognises how unoptimised code indexes an array by name, which an address alone does not show.
#pragma once

#include <functional>
#include <unordered_map>

#include "ptx/code/program.h"

namespace gpulab::sim {

// What the name or the frame address in an operand stands for.
struct NamedArray {
  const DataType* type = nullptr;
  const Symbol* dynamicShared = nullptr;
};

struct RowAddress {
  ParsedOperand start, column;  // The column is in bytes.
  std::size_t rowBytes = 0;
};

struct ArrayIndexing {
  // By the register that holds the address of `array[row][column]`, if it is only accessed.
  std::unordered_map<std::uint32_t, RowAddress> rows;
  // By the register that holds an address in an extern __shared__ array. Empty unless the function names two.
  std::unordered_map<std::uint32_t, const Symbol*> dynamicArrays;
};

ArrayIndexing findArrayIndexing(const ParsedFunction& function,
                                const std::function<NamedArray(const ParsedOperand&)>& arrayAt);

}  // namespace gpulab::sim
