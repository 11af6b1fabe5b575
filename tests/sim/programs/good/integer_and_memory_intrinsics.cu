// expect: clean
// Funnel shifts, dot products and packed arithmetic; cache hints, address spaces and pipelined copies.
#include <cuda_pipeline.h>

#include <cassert>
#include <cstdio>

constexpr int blockSize = 64;
__device__ int4 vectors[blockSize];
__device__ short shorts[blockSize];

__global__ void checkIntegers(unsigned word) {
  assert(__funnelshift_l(word, 0xab, 40) == 0xab12 && __funnelshift_lc(word, 0xab, 40) == word);
  assert(__funnelshift_r(word, 0xab, 8) == 0xab123456 && __funnelshift_rc(word, 0xab, 99) == 0xab);
  assert(__dp4a(make_char4(1, -2, 3, -4), make_char4(5, 6, 7, 8), 100) == 82);
  assert(__dp4a(word, 0x01010101U, 0U) == 0x12 + 0x34 + 0x56 + 0x78);
  assert(__dp2a_hi(make_short2(-300, 2), make_char4(9, 9, 2, 5), 1) == -589);
  assert(__fns(word, 0, 2) == 4 && __byte_perm(word, 0, 0x0123) == 0x78563412);
  assert(__vaddus4(word, 0xb0b0b0b0) == 0xc2e4ffff && __vcmpgtu2(word, 0x20002000) == 0x0000ffff);
  assert(__vsadu4(word, 0x13335778) == 3 && __vmaxs2(0x8000ffff, 0x90008000) == 0x9000ffff);
}

__global__ void checkMemory() {
  __shared__ int4 staged[blockSize];
  int self = threadIdx.x, other = self ^ 33;
  __stcg(&vectors[self], make_int4(self, 1, 2, -self));
  __stwt(&shorts[self], static_cast<short>(-self));
  __syncthreads();
  assert(__ldcg(&vectors[other]).w == -other && __ldcv(&vectors[other]).x == other && __ldcs(&shorts[other]) == -other);

  __pipeline_memcpy_async(&staged[self], &vectors[self], sizeof(int4), self % 2 == 0 ? 0 : sizeof(int));
  __pipeline_commit();
  __pipeline_wait_prior(0);
  __syncthreads();
  assert(staged[other].x == other && staged[other].w == (other % 2 == 0 ? -other : 0));

  assert(__isShared(staged) && !__isGlobal(staged) && __isGlobal(vectors));
  auto address = static_cast<unsigned>(__cvta_generic_to_shared(&staged[self]));
  assert(__cvta_shared_to_generic(address) == &staged[self]);

  long long before = clock64();
  __nanosleep(10);
  assert(clock64() > before);
}

int main() {
  checkIntegers<<<1, 1>>>(0x12345678);
  checkMemory<<<1, blockSize>>>();
  bool ok = cudaDeviceSynchronize() == cudaSuccess && cudaGetLastError() == cudaSuccess;
  puts(ok ? "ok" : "wrong");
  return ok ? 0 : 1;
}
