// What one thread sees in one of its frames: its variables, and memory.
#pragma once

#include <deque>
#include <optional>

#include "machine/access.h"
#include "schema/debugging.h"

namespace gpulab::sim {

// It ends an expression or a request, and its text is for the user.
struct DebuggerError {
  Phrase message;
};

// An object in memory, or a number that is in none.
struct SourceValue {
  const DataType* type = nullptr;
  std::optional<Address> address{};
  std::uint64_t bits = 0;
};

class ThreadView {
 public:
  ThreadView(const Step& step, int lane) : step(step), lane(lane) {}

  // Those that have been declared by the current line, in that order.
  [[nodiscard]] std::vector<std::string> localNames() const;
  [[nodiscard]] std::vector<std::string> sharedAndGlobalNames() const;
  SourceValue variable(const std::string& name);
  // Such as threadIdx.x. Nothing for any other name.
  [[nodiscard]] std::optional<SourceValue> builtin(std::string_view name, std::optional<int> axis) const;

  [[nodiscard]] std::uint64_t bitsOf(const SourceValue& value) const;
  const DataType* pointerTo(const DataType* type);
  const DataType* arrayOf(const DataType* element, std::size_t count);

  report::debugging::Item describe(const std::string& expression, const SourceValue& value);
  std::vector<report::debugging::Item> partsOf(const std::string& expression, const SourceValue& value,
                                               std::uint64_t first, std::uint64_t count);

  const Step step;
  const int lane;

 private:
  [[nodiscard]] std::optional<std::uint32_t> localNamed(const std::string& name) const;
  const DataType* typeOfDynamicShared(const std::string& name);
  [[nodiscard]] std::optional<Region> regionHolding(Address address, std::size_t bytes) const;
  // How many elements an array has, or lie between a pointer and the end of what it points into.
  [[nodiscard]] std::uint64_t elementCount(const SourceValue& value) const;
  std::string textOf(const SourceValue& value, int& numbersLeft);

  std::deque<DataType> madeTypes_;
};

}  // namespace gpulab::sim
