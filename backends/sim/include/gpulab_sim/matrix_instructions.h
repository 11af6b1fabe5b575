// The mma.sync instructions that WMMA is built on: one for each pair of input and accumulator types. Each computes
// d = a * b + c for a tile of 8 columns, from operands that are spread over 32 lanes.
#pragma once

#include "../cuda_bf16.h"
#include "../cuda_fp16.h"

namespace nvcuda::wmma::precision {
struct tf32;
}

namespace gpulab_sim {

// A register of an input holds `packing` neighbours along k. An instruction covers `rows` rows.
template <class Input>
struct MatrixInput {
  using Storage = Input;
  static constexpr int packing = 4 / sizeof(Input);
  static constexpr int rows = 16;
};
template <>
struct MatrixInput<nvcuda::wmma::precision::tf32> : MatrixInput<float> {};
template <>
struct MatrixInput<double> {
  using Storage = double;
  static constexpr int packing = 1;
  static constexpr int rows = 8;
};

typedef unsigned AliasedWord __attribute__((may_alias));

#define GPULAB_MMA_INTO_FLOAT(Storage, shape, type)                                                                   \
  GPULAB_DEVICE void multiplyTile(float* d, const Storage* left, const Storage* right, const float* c) {              \
    const auto* a = reinterpret_cast<const AliasedWord*>(left);                                                       \
    const auto* b = reinterpret_cast<const AliasedWord*>(right);                                                      \
    asm volatile("mma.sync.aligned." shape ".row.col.f32." type "." type                                              \
                 ".f32 {%0, %1, %2, %3}, {%4, %5, %6, %7}, {%8, %9}, {%10, %11, %12, %13};"                           \
                 : "=f"(d[0]), "=f"(d[1]), "=f"(d[2]), "=f"(d[3])                                                     \
                 : "r"(a[0]), "r"(a[1]), "r"(a[2]), "r"(a[3]), "r"(b[0]), "r"(b[1]), "f"(c[0]), "f"(c[1]), "f"(c[2]), \
                   "f"(c[3]));                                                                                        \
  }
GPULAB_MMA_INTO_FLOAT(__half, "m16n8k16", "f16")
GPULAB_MMA_INTO_FLOAT(__nv_bfloat16, "m16n8k16", "bf16")
GPULAB_MMA_INTO_FLOAT(float, "m16n8k8", "tf32")
#undef GPULAB_MMA_INTO_FLOAT

GPULAB_DEVICE void multiplyTile(__half* result, const __half* left, const __half* right, const __half* addend) {
  auto* d = reinterpret_cast<AliasedWord*>(result);
  const auto* a = reinterpret_cast<const AliasedWord*>(left);
  const auto* b = reinterpret_cast<const AliasedWord*>(right);
  const auto* c = reinterpret_cast<const AliasedWord*>(addend);
  asm volatile("mma.sync.aligned.m16n8k16.row.col.f16.f16.f16.f16 {%0, %1}, {%2, %3, %4, %5}, {%6, %7}, {%8, %9};"
               : "=r"(d[0]), "=r"(d[1])
               : "r"(a[0]), "r"(a[1]), "r"(a[2]), "r"(a[3]), "r"(b[0]), "r"(b[1]), "r"(c[0]), "r"(c[1]));
}

#define GPULAB_MMA_INTO_INT(name, Storage, modifier, type)                                       \
  GPULAB_DEVICE void name(int* d, const Storage* left, const Storage* right, const int* c) {     \
    const auto* a = reinterpret_cast<const AliasedWord*>(left);                                  \
    const auto* b = reinterpret_cast<const AliasedWord*>(right);                                 \
    asm volatile("mma.sync.aligned.m16n8k16.row.col" modifier ".s32." type "." type              \
                 ".s32 {%0, %1, %2, %3}, {%4, %5}, {%6}, {%7, %8, %9, %10};"                     \
                 : "=r"(d[0]), "=r"(d[1]), "=r"(d[2]), "=r"(d[3])                                \
                 : "r"(a[0]), "r"(a[1]), "r"(b[0]), "r"(c[0]), "r"(c[1]), "r"(c[2]), "r"(c[3])); \
  }
GPULAB_MMA_INTO_INT(multiplyTile, signed char, "", "s8")
GPULAB_MMA_INTO_INT(multiplyTile, unsigned char, "", "u8")
GPULAB_MMA_INTO_INT(multiplyTileSaturating, signed char, ".satfinite", "s8")
GPULAB_MMA_INTO_INT(multiplyTileSaturating, unsigned char, ".satfinite", "u8")
#undef GPULAB_MMA_INTO_INT

GPULAB_DEVICE void multiplyTile(double* d, const double* a, const double* b, const double* c) {
  asm volatile("mma.sync.aligned.m8n8k4.row.col.f64.f64.f64.f64 {%0, %1}, {%2}, {%3}, {%4, %5};"
               : "=d"(d[0]), "=d"(d[1])
               : "d"(a[0]), "d"(b[0]), "d"(c[0]), "d"(c[1]));
}

}  // namespace gpulab_sim
