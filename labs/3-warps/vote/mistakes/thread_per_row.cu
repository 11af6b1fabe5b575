#include <gpu/gpu.h>

#include "lab.h"

__global__ void keepKernel(const int* in, int* kept, int* counts, int rows, int columns, int threshold) {
  int row = blockIdx.x * blockDim.x + threadIdx.x;
  if (row >= rows) return;
  int count = 0;
  for (int column = 0; column < columns; ++column) {
    int value = in[row * columns + column];
    if (value > threshold) kept[row * columns + count++] = value;
  }
  counts[row] = count;
}

void keepAbove(const int* in, int* kept, int* counts, int rows, int columns, int threshold) {
  keepKernel<<<(rows + 63) / 64, 64>>>(in, kept, counts, rows, columns, threshold);
}
