// Finds the memory behind the operands of a library call, and checks it as a kernel's accesses are checked.
#pragma once

#include "device/device.h"
#include "math/compute.h"

namespace gpulab::sim {

// One operand, for one item of a batch.
struct PlacedOperand {
  const gpulab_sim::ArrayOperand* operand = nullptr;
  Allocation* buffer = nullptr;  // Null if it is not accessed, or is a result in pageable memory.
  Address start = 0;

  [[nodiscard]] std::byte* data() const { return buffer != nullptr ? buffer->data + offset() : nullptr; }
  [[nodiscard]] std::size_t offset() const { return start - buffer->begin; }

  // Calls visit(offset, bytes) for each run of elements without gaps. The offset is from the start of the buffer.
  template <class Visit>
  void forEachRun(Visit visit) const {
    if (buffer == nullptr) return;
    gpulab_sim::ArrayOperand stored = *operand;
    if (stored.stride[0] != 1 && stored.stride[1] == 1 && stored.triangle == gpulab_sim::Triangle::both) {
      std::swap(stored.extent[0], stored.extent[1]);
      std::swap(stored.stride[0], stored.stride[1]);
    }
    const std::int64_t bytes = elementBytes(stored.type);
    math::forEachColumn(stored, [&](std::int64_t /*position*/, std::int64_t first, std::int64_t count) {
      if (stored.stride[0] == 1) return visit(offset() + first, count * bytes);
      for (std::int64_t row = 0; row < count; ++row) visit(offset() + first + row * stored.stride[0] * bytes, bytes);
    });
  }
};

// Thrown once the finding has been reported.
struct BadOperand {
  cudaError_t stickyError;
};

// Throws BadOperand. `pointerArrays` gets the buffer in which the operand's address was looked up, if any.
PlacedOperand placeOperand(Device& device, const Job& job, const gpulab_sim::ArrayOperand& operand, std::int64_t item,
                           std::vector<Allocation*>& pointerArrays);

}  // namespace gpulab::sim
