#pragma once

// y = A * x, where A is a sparse matrix of `rows` rows in CSR form. All arrays are in device memory.
//
// A's entries are listed row by row. Entry e has the value values[e] and lies in column columns[e], and those of a row
// are e = rowStarts[row], ..., rowStarts[row + 1] - 1. So rowStarts has rows + 1 elements, from 0 to the number of
// entries. A row may be empty. Its entries come in any order, and two in the same column add up.
//
// y has `rows` elements, and x one for each column. rows is from 1 to 2^24.
void multiplySparse(const int* rowStarts, const int* columns, const float* values, const float* x, float* y, int rows);
