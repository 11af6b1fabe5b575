// Notices when host code uses bytes that hold the pattern of machine/unset_pattern.h.
#pragma once

#include <atomic>
#include <functional>

#include "device/operations.h"

namespace gpulab::sim {

namespace unset_reads {

// False until the device has put the pattern in the host's memory.
inline std::atomic<bool> areWatched = false;
// Whether the last read found the pattern, and it is not yet known if the value was only copied.
inline thread_local bool isOnePending = false;

void setListener(std::function<void(const operation::UnsetRead&)> listener);

// `looseBytes` are unset bytes that do not make a whole word.
void watch(const std::vector<Address>& looseBytes);
// A copy has overwritten this range.
void forgetLooseBytes(Address begin, std::size_t bytes);

// These come before an access. `code` is the address of the instruction.
void noteRead(Address address, std::size_t bytes, Address code);
void noteWrite(Address address, std::size_t bytes);

// For a function that uses all of these bytes, such as memcmp or fwrite.
void noteUse(const void* begin, std::size_t bytes);

// Decides about this thread's pending read.
void settle();

}  // namespace unset_reads

}  // namespace gpulab::sim
