#pragma once

// Raises a picture's contrast by spreading its grey levels evenly, from 8 bits to 16:
//   out[i] = 65535 * (the number of pixels that are no brighter than in[i]) / n, rounded down.
// in and out point to n pixels in host memory, and out must be complete on return. n is from 1 to 2^30.
void equalize(const unsigned char* in, unsigned short* out, int n);
