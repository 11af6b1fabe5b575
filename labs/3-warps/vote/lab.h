#pragma once

// Copies the values of each row of `in` that are greater than `threshold` to the start of the same row of `kept`, in
// their order, and sets counts[row] to how many there are. The rest of a row of `kept` may hold anything.
// All three point to device memory. in and kept are rows x columns, stored row by row; rows is from 1 to 2^16, and
// columns from 1 to 2^14.
void keepAbove(const int* in, int* kept, int* counts, int rows, int columns, int threshold);
