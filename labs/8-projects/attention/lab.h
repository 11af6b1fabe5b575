#pragma once

#include <gpu/half.h>

constexpr int headSize = 64;

// q, k, v and out are each heads x tokens x headSize, in device memory, and start at a multiple of 256 bytes. For each
// head, with the softmax taken along each row:
//
//   out = softmax(q * transpose(k) / sqrt(headSize)) * v
//
// heads is 1 to 1024, and tokens 1 to 65536. The scores may be in the hundreds, of either sign. The weights that the
// softmax gives may be rounded to half; everything else is worked out in float.
void attention(const gpuHalf* q, const gpuHalf* k, const gpuHalf* v, gpuHalf* out, int heads, int tokens);
