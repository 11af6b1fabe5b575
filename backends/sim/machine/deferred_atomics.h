// Lets blocks run in parallel although they have atomics. If a kernel only updates a buffer, with atomics whose results
// it does not use, no thread can tell when they take effect. So each host thread collects them, and applies them later.
#pragma once

#include <map>
#include <vector>

#include "machine/buffer.h"

namespace gpulab::sim {

class Block;
struct Access;

class DeferredAtomics {
 public:
  // Returns false if the atomic must be done at once.
  bool add(const Access& access);
  // Waits for the earlier blocks first, because a floating-point sum depends on its order.
  void applyInOrder(Block& block);
  // Integers can be added in any order, so this is needed only after the host thread's last block.
  void applySums(Block& block);

 private:
  struct Update {
    Buffer* buffer;
    const Instruction* atomic;
    std::uint64_t offset;
    std::uint64_t value;
  };

  std::vector<Update> updates_;
  std::map<Buffer*, std::vector<std::uint32_t>> sums_;  // What to add to each word of the buffer.
};

}  // namespace gpulab::sim
