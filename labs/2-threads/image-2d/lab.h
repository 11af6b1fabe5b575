#pragma once

// Turns a colour image grey and mirrors it, so that its left edge becomes its right.
// Both point to device memory, and are stored row by row from the top: `height` rows of `width` pixels, each from 1 to
// 16384. A pixel of rgb is three bytes (red, green, blue). A pixel of grey is one byte:
// (77 * red + 150 * green + 29 * blue) / 256, rounded down.
void mirrorToGrey(const unsigned char* rgb, unsigned char* grey, int width, int height);
