#pragma once

constexpr int maxColumns = 256;

// Smooths each row of `in` by itself, `steps` times over, and leaves the result in `out`. One step replaces all the
// values of a row at once, each by (left + 2 * value + right) / 4. The row is a ring: its ends are neighbours.
// Both point to device memory and are stored row by row. rows is at least 1, columns is from 1 to maxColumns, and steps
// may be 0.
void smoothRows(const float* in, float* out, int rows, int columns, int steps);
