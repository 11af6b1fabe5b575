// Describes memory for findings, with the names and types of the user's source.
#pragma once

#include "machine/access.h"
#include "observers/finding.h"

namespace gpulab::sim {

// "tile[1][0]", "sum", or "element 12 of a buffer". Without a known type, elements are as large as the access.
Phrase describeElement(const Region& region, std::int64_t offset, std::size_t accessBytes);

// "`tile` is a shared array of 256 elements (1024 bytes)", or where a buffer was allocated.
Note describeRegion(const Region& region, std::size_t accessBytes);

// Where a buffer was allocated, and where it was freed if it was.
std::vector<Note> describeLifetime(Allocation& allocation, std::size_t accessBytes);

// Adds the line that freed the buffer, and help.
void explainFreed(Finding& finding, const Allocation& allocation);

// Adds help and a note for a byte that nothing has written. Returns whether it has also found the line to blame.
bool explainUnset(Finding& finding, const Region& region, std::size_t offset, std::size_t accessBytes);

// Blames the latest allocation that failed for a null pointer, if there is one.
void explainNullPointer(Finding& finding, const Gpu& gpu);

// What to do about work on `device` that uses a buffer of another device.
Phrase helpToReach(const Allocation& allocation, int device);

}  // namespace gpulab::sim
