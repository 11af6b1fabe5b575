// WMMA. A fragment is laid out as the operands of mma.sync are, and moves by ordinary loads and stores. Each 32-lane
// half of a 64-lane warp acts as a warp of its own.
//
// The instruction's tile is 16 x 8, so the shape 8 x 32 is computed transposed, with the inputs swapped.
#pragma once

#include "gpulab_sim/matrix_instructions.h"

namespace nvcuda::wmma {
struct matrix_a;
struct matrix_b;
struct accumulator;
struct row_major;
struct col_major;
enum layout_t { mem_row_major, mem_col_major };
}  // namespace nvcuda::wmma

namespace gpulab_sim {

GPULAB_DEVICE void syncMatrixLanes() { __syncwarp(0xffffffffULL << (__lane_id() & 32)); }

GPULAB_DEVICE void startTileAccess(const void* matrix) {
  syncMatrixLanes();
  requireSameIn32Lanes(matrix);
}

template <int Rows, int Columns>
struct MatrixShape {
  static constexpr bool transposed = Rows < Columns;
  static constexpr int tall = transposed ? Columns : Rows;
  static constexpr int wide = transposed ? Rows : Columns;
};

// Where element i of a lane's accumulator lies in memory.
template <int Rows, int Columns>
GPULAB_DEVICE unsigned accumulatorOffset(unsigned i, unsigned stride, nvcuda::wmma::layout_t layout) {
  using Shape = MatrixShape<Rows, Columns>;
  constexpr unsigned tilesAcross = Shape::wide / 8;
  unsigned lane = __lane_id() % 32;
  unsigned row = i / 4 / tilesAcross * 16 + i / 2 % 2 * 8 + lane / 4;
  unsigned column = i / 4 % tilesAcross * 8 + lane % 4 * 2 + i % 2;
  return (layout == nvcuda::wmma::mem_row_major) != Shape::transposed ? row * stride + column : column * stride + row;
}

}  // namespace gpulab_sim

namespace nvcuda::wmma {

template <class Use, int Rows, int Columns, int Depth, class Element, class Layout = void>
struct fragment {
  using element_type = Element;
  using storage_element_type = typename gpulab_sim::MatrixInput<Element>::Storage;
  static constexpr int num_elements = (__is_same(Use, matrix_a)   ? Rows * Depth
                                       : __is_same(Use, matrix_b) ? Depth * Columns
                                                                  : Rows * Columns) /
                                      32;
  static constexpr int num_storage_elements = num_elements;

  static_assert(Depth == 16 ? Rows * Columns == 256 && Rows >= 8 && Columns >= 8
                            : Rows == Columns && Rows == 2 * Depth && (Depth == 8 || Depth == 4),
                "WMMA's shapes are 16x16x16, 32x8x16 and 8x32x16, 16x16x8 for tf32, and 8x8x4 for double");

  alignas(8) storage_element_type x[num_elements];
};

template <class Use, int Rows, int Columns, int Depth, class Element, class Layout>
GPULAB_DEVICE void fill_fragment(fragment<Use, Rows, Columns, Depth, Element, Layout>& tile,
                                 typename gpulab_sim::MatrixInput<Element>::Storage value) {
#pragma unroll
  for (int i = 0; i < tile.num_elements; i++) tile.x[i] = value;
}

template <class Use, int Rows, int Columns, int Depth, class Element, class Layout>
GPULAB_DEVICE void load_matrix_sync(fragment<Use, Rows, Columns, Depth, Element, Layout>& tile,
                                    const typename gpulab_sim::MatrixInput<Element>::Storage* matrix, unsigned stride) {
  static_assert(!__is_same(Use, accumulator), "loading an accumulator needs a layout");
  using Input = gpulab_sim::MatrixInput<Element>;
  using Word = typename gpulab_sim::Access<Input::packing * sizeof(*matrix)>::Word;
  constexpr bool isLeftOperand = __is_same(Use, matrix_a) != gpulab_sim::MatrixShape<Rows, Columns>::transposed;
  constexpr bool depthIsContiguous = __is_same(Use, matrix_a) == __is_same(Layout, row_major);
  // One register covers 8 lines (rows of A, or columns of B) by 4 words. Consecutive registers advance by lines first,
  // and then along k.
  constexpr unsigned lineGroups = isLeftOperand ? Input::rows / 8 : 1;
  constexpr unsigned depthGroups = Depth / (4 * Input::packing);

  unsigned lane = __lane_id() % 32;
  gpulab_sim::startTileAccess(matrix);
#pragma unroll
  for (unsigned word = 0; word < tile.num_elements / Input::packing; word++) {
    unsigned line = (word / (lineGroups * depthGroups) * lineGroups + word % lineGroups) * 8 + lane / 4;
    unsigned depth = (word / lineGroups % depthGroups * 4 + lane % 4) * Input::packing;
    if constexpr (depthIsContiguous) {
      reinterpret_cast<Word*>(tile.x)[word] = *reinterpret_cast<const Word*>(matrix + line * stride + depth);
    } else {
#pragma unroll
      for (unsigned i = 0; i < Input::packing; i++)
        tile.x[word * Input::packing + i] = matrix[(depth + i) * stride + line];
    }
  }
  gpulab_sim::syncMatrixLanes();
}

template <int Rows, int Columns, int Depth, class Element>
GPULAB_DEVICE void load_matrix_sync(fragment<accumulator, Rows, Columns, Depth, Element>& tile, const Element* matrix,
                                    unsigned stride, layout_t layout) {
  gpulab_sim::startTileAccess(matrix);
#pragma unroll
  for (int i = 0; i < tile.num_elements; i++) {
    tile.x[i] = matrix[gpulab_sim::accumulatorOffset<Rows, Columns>(i, stride, layout)];
  }
  gpulab_sim::syncMatrixLanes();
}

template <int Rows, int Columns, int Depth, class Element>
GPULAB_DEVICE void store_matrix_sync(Element* matrix, const fragment<accumulator, Rows, Columns, Depth, Element>& tile,
                                     unsigned stride, layout_t layout) {
  gpulab_sim::startTileAccess(matrix);
#pragma unroll
  for (int i = 0; i < tile.num_elements; i++) {
    matrix[gpulab_sim::accumulatorOffset<Rows, Columns>(i, stride, layout)] = tile.x[i];
  }
}

// `saturate` matters to integers only.
template <int Rows, int Columns, int Depth, class Sum, class Element, class LayoutOfA, class LayoutOfB>
GPULAB_DEVICE void mma_sync(fragment<accumulator, Rows, Columns, Depth, Sum>& d,
                            const fragment<matrix_a, Rows, Columns, Depth, Element, LayoutOfA>& a,
                            const fragment<matrix_b, Rows, Columns, Depth, Element, LayoutOfB>& b,
                            const fragment<accumulator, Rows, Columns, Depth, Sum>& c, bool saturate = false) {
  using Shape = gpulab_sim::MatrixShape<Rows, Columns>;
  constexpr int tileRows = gpulab_sim::MatrixInput<Element>::rows;
  constexpr int tilesAcross = Shape::wide / 8;
#pragma unroll
  for (int tile = 0; tile < Shape::tall / tileRows * tilesAcross; tile++) {
    const auto* left = (Shape::transposed ? &b.x[0] : &a.x[0]) + tile / tilesAcross * (tileRows * Depth / 32);
    const auto* right = (Shape::transposed ? &a.x[0] : &b.x[0]) + tile % tilesAcross * (8 * Depth / 32);
    if constexpr (__is_same(Sum, int)) {
      if (saturate) {
        gpulab_sim::multiplyTileSaturating(d.x + 4 * tile, left, right, c.x + 4 * tile);
        continue;
      }
    }
    gpulab_sim::multiplyTile(d.x + 4 * tile, left, right, c.x + 4 * tile);
  }
}

GPULAB_DEVICE float __float_to_tf32(float value) {
  unsigned bits;
  asm("cvt.rna.tf32.f32 %0, %1;" : "=r"(bits) : "f"(value));
  return __builtin_bit_cast(float, bits);
}

}  // namespace nvcuda::wmma
