#pragma once

#include <stddef.h>

constexpr int bins = 256;

// counts[v] = how many of the n bytes equal v, for each v below `bins`. Both point to device memory, and bytes is
// aligned as gpuMalloc aligns it. counts starts as garbage. n is below 2^32, and may be 0.
void histogram(const unsigned char* bytes, unsigned* counts, size_t n);
