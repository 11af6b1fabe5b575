// Finds bytes that reach the host although nothing wrote them.
#pragma once

#include <optional>

#include "observers/origins.h"

namespace gpulab::sim {

// Counts the faulty elements of one copy, row by row.
class UnwrittenResults {
 public:
  explicit UnwrittenResults(Allocation& buffer) : buffer(buffer) {}

  void scan(std::size_t offset, std::size_t bytes);
  std::optional<Finding> finding(const Place& copy, Origins& origins) const;

 private:
  [[nodiscard]] bool carriesData(std::size_t offset) const;
  [[nodiscard]] std::size_t elementBytes() const;

  Allocation& buffer;
  std::size_t first = 0;
  std::size_t lastElement = SIZE_MAX;
  std::uint64_t count = 0;
};

}  // namespace gpulab::sim
