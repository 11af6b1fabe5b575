// Bytes that reach the host although nothing wrote them. A copy may carry them: they arrive as the pattern of
// machine/unset_pattern.h, and are reported only if host code uses them.
#pragma once

#include <deque>
#include <optional>

#include "device/operations.h"
#include "observers/origins.h"

namespace gpulab::sim {

// The unset elements of one copy, row by row.
class UnwrittenResults {
 public:
  explicit UnwrittenResults(Allocation& buffer) : buffer(buffer) {}

  // With the address that the row will have on the host, it also puts the pattern in the unset bytes.
  void scan(std::size_t offset, std::size_t bytes, std::optional<Address> target = {});
  [[nodiscard]] bool hasAny() const { return count != 0; }
  [[nodiscard]] Finding finding(const Place& copy, Origins& origins) const;

  Allocation& buffer;
  std::vector<Address> looseBytes;

 private:
  [[nodiscard]] bool carriesData(std::size_t offset) const;
  [[nodiscard]] std::size_t elementBytes() const;
  void markRun(std::size_t begin, std::size_t end, Address target);

  std::size_t first = 0;
  OriginId firstOrigin = neverWritten;
  std::size_t lastElement = SIZE_MAX;
  std::uint64_t count = 0;
};

// The latest copies that have brought the host unset bytes.
class UnsetDeliveries {
 public:
  void add(const CopyWork& copy, const Place& place, const UnwrittenResults& results, Origins& origins);
  [[nodiscard]] bool areAny() const { return !deliveries.empty(); }

  // Nothing if the value is the pattern only by chance, or has been reported.
  std::optional<Finding> explain(const operation::UnsetRead& read, MemoryMap& memory, Origins& origins);

 private:
  struct Delivery {
    CopyWork copy;
    Finding finding;
    std::uint64_t bufferId = 0;
    bool namesUsedElement = false;
    bool isReported = false;
  };

  std::deque<Delivery> deliveries;  // The latest is first.
};

}  // namespace gpulab::sim
