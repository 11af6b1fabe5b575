// expect: clean
// Every WMMA shape and type, in each layout, against a plain loop. Small whole numbers keep every product exact.
#include <cuda_bf16.h>
#include <mma.h>

#include <cassert>
#include <cstdio>
#include <type_traits>
namespace wmma = nvcuda::wmma;

constexpr int stride = 48;

__device__ int valueOfA(int row, int k) { return (3 * row + k) % 7; }
__device__ int valueOfB(int k, int column) { return (k + 2 * column) % 5; }
__device__ int valueOfC(int row, int column) { return row - 2 * column; }

template <class Layout>
__device__ int at(int row, int column) {
  return std::is_same_v<Layout, wmma::row_major> ? row * stride + column : column * stride + row;
}

template <int Rows, int Columns, int Depth, class Input, class Storage, class Sum, class LayoutOfA, class LayoutOfB>
__global__ void multiply() {
  __shared__ __align__(32) Storage a[32 * stride];
  __shared__ __align__(32) Storage b[32 * stride];
  __shared__ __align__(32) Sum c[32 * stride];
  int line = threadIdx.x;
  for (int i = 0; i < 32; i++) {
    a[at<LayoutOfA>(line, i)] = static_cast<float>(valueOfA(line, i));
    b[at<LayoutOfB>(line, i)] = static_cast<float>(valueOfB(line, i));
    c[at<wmma::col_major>(line, i)] = static_cast<float>(valueOfC(line, i));
  }
  __syncthreads();

  wmma::fragment<wmma::matrix_a, Rows, Columns, Depth, Input, LayoutOfA> left;
  wmma::fragment<wmma::matrix_b, Rows, Columns, Depth, Input, LayoutOfB> right;
  wmma::fragment<wmma::accumulator, Rows, Columns, Depth, Sum> sum;
  wmma::load_matrix_sync(left, a, stride);
  wmma::load_matrix_sync(right, b, stride);
  wmma::load_matrix_sync(sum, c, stride, wmma::mem_col_major);
  wmma::mma_sync(sum, left, right, sum);
  __syncthreads();
  wmma::store_matrix_sync(c, sum, stride, wmma::mem_row_major);
  __syncthreads();

  for (int i = line; i < Rows * Columns; i += 32) {
    int row = i / Columns, column = i % Columns, wanted = valueOfC(row, column);
    for (int k = 0; k < Depth; k++) wanted += valueOfA(row, k) * valueOfB(k, column);
    assert(static_cast<float>(c[at<wmma::row_major>(row, column)]) == wanted);
  }
}

template <int Rows, int Columns, int Depth, class Input, class Sum, class Storage = Input>
void checkLayouts() {
  multiply<Rows, Columns, Depth, Input, Storage, Sum, wmma::row_major, wmma::col_major><<<1, 32>>>();
  multiply<Rows, Columns, Depth, Input, Storage, Sum, wmma::col_major, wmma::row_major><<<1, 32>>>();
}

int main() {
  checkLayouts<16, 16, 16, half, half>();
  checkLayouts<32, 8, 16, half, float>();
  checkLayouts<8, 32, 16, nv_bfloat16, float>();
  checkLayouts<16, 16, 16, signed char, int>();
  checkLayouts<8, 32, 16, unsigned char, int>();
  checkLayouts<16, 16, 8, wmma::precision::tf32, float, float>();
  checkLayouts<8, 8, 4, double, double>();
  bool ok = cudaDeviceSynchronize() == cudaSuccess && cudaGetLastError() == cudaSuccess;
  puts(ok ? "ok" : "wrong");
  return ok ? 0 : 1;
}
