#pragma once

constexpr float rate = 0.2f;

// Lets heat spread through a plate of rows x columns cells. In each step, all cells change at once:
//
//   next = here + rate * (above + below + left + right - 4 * here)
//
// except those in the first and last row and column, which keep their temperatures.
//
// `result` becomes the plate `initial` after so many steps. `scratch` is room for one more plate, to use as you like.
// All three are in device memory, stored row by row. rows and columns are from 1 to 16384, and steps is at least 1.
void spreadHeat(const float* initial, float* result, float* scratch, int rows, int columns, int steps);
