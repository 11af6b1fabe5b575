// Prints what each atomic leaves in memory, for every pair of edge values. atomic_operations.txt is what a GPU printed.
#include <cuda_bf16.h>
#include <cuda_fp16.h>

#include <cstdio>
#include <cstring>

using Bits = unsigned long long;

constexpr int edgeCount = 8;
constexpr int pairCount = edgeCount * edgeCount;

struct Edges {
  Bits bits[edgeCount];
};

// As floating-point numbers: zeros, subnormals, the smallest normal, one, a huge number, and a NaN or infinity.
constexpr Edges edges16{{0, 0x8000, 1, 0x8003, 0x0400, 0x3c00, 0x7bff, 0xffff}};
constexpr Edges edges32{{0, 0x80000000, 1, 0x80000003, 0x00800000, 0x3f800000, 0x7f7fffff, 0xffffffff}};
constexpr Edges edges64{{0, 1ULL << 63, 1, 1ULL << 63 | 3, 1ULL << 52, 0x3ffULL << 52, 0x7feULL << 52, 0xfffULL << 52}};

template <class Value, class Atomic>
__global__ void apply(Edges edges, bool inShared, Bits* cells, Atomic atomic) {
  __shared__ Bits sharedCells[pairCount];
  int pair = threadIdx.x;
  Value operand;
  memcpy(static_cast<void*>(&operand), &edges.bits[pair % edgeCount], sizeof operand);
  sharedCells[pair] = cells[pair] = edges.bits[pair / edgeCount];
  if (inShared) {
    atomic(reinterpret_cast<Value*>(&sharedCells[pair]), operand);
    cells[pair] = sharedCells[pair];
  } else {
    atomic(reinterpret_cast<Value*>(&cells[pair]), operand);
  }
}

template <class Value, class Atomic>
void show(const char* name, Atomic atomic) {
  Bits* cells = nullptr;
  cudaMalloc(&cells, pairCount * sizeof(Bits));
  for (int inShared = 0; inShared < 2; inShared++) {
    apply<Value><<<1, pairCount>>>(sizeof(Value) == 2   ? edges16
                                   : sizeof(Value) == 4 ? edges32
                                                        : edges64,
                                   inShared != 0, cells, atomic);
    Bits results[pairCount];
    cudaMemcpy(results, cells, sizeof results, cudaMemcpyDeviceToHost);
    printf("%s in %s:", name, inShared != 0 ? "shared" : "global");
    for (Bits result : results) printf(" %llx", result);
    puts("");
  }
  cudaFree(cells);
}

#define SHOW(Value, call) show<Value>(#Value " " #call, [] __device__(Value * cell, Value operand) { call; })

int main() {
  SHOW(int, atomicAdd(cell, operand));
  SHOW(Bits, atomicAdd_system(cell, operand));
  SHOW(float, atomicAdd(cell, operand));
  SHOW(double, atomicAdd(cell, operand));
  SHOW(half, atomicAdd(cell, operand));
  SHOW(half2, atomicAdd(cell, operand));
  SHOW(nv_bfloat16, atomicAdd(cell, operand));
  SHOW(nv_bfloat162, atomicAdd(cell, operand));
  SHOW(unsigned, atomicSub_block(cell, operand));
  SHOW(unsigned, atomicInc(cell, operand));
  SHOW(unsigned, atomicDec(cell, operand));
  SHOW(int, atomicMin(cell, operand));
  SHOW(unsigned, atomicMax(cell, operand));
  SHOW(long long, atomicMax(cell, operand));
  SHOW(Bits, atomicMin(cell, operand));
  SHOW(int, atomicAnd(cell, operand));
  SHOW(unsigned, atomicOr(cell, operand));
  SHOW(Bits, atomicXor(cell, operand));
  SHOW(float, atomicExch(cell, operand));
  SHOW(unsigned short, atomicCAS(cell, operand, 7));
  SHOW(int, atomicCAS(cell, operand, 7));
  SHOW(Bits, atomicCAS(cell, operand, 7));
  return cudaGetLastError() == cudaSuccess ? 0 : 1;
}
