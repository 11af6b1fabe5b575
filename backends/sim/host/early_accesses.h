// Collects the host's accesses to pinned and managed memory that queued work uses. Page protection sees only the first
// access to each page, but it also sees those of code that is not instrumented.
#pragma once

#include <atomic>

#include "device/operations.h"

namespace gpulab::sim::early_accesses {

// No watched byte lies outside these.
inline std::atomic<Address> lowest = UINT64_MAX, highest = 0;

void watch(const HostRange& range);
void stopWatching();

// `code` is the address of the instruction.
void note(const HostRange& access, Address code);

// Those since the last call.
std::vector<operation::HostAccesses> take();

}  // namespace gpulab::sim::early_accesses
