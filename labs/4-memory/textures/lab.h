#pragma once

// Stretches or shrinks the grey image `in` to the size of `out`. Both are in device memory, stored row by row, and each
// size is from 1 to 8192.
//
// Pixel [row][column] of an image has its centre at x = column + 0.5, y = row + 0.5. A pixel of `out` takes the value
// that `in` has at x * inColumns / outColumns, y * inRows / outRows. Between centres that value is blended linearly
// from the four nearest pixels, and beyond the outermost centres it stays as at the edge.
void resizeImage(const float* in, int inRows, int inColumns, float* out, int outRows, int outColumns);
