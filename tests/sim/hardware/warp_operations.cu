// Prints what each warp instruction gives in every lane. warp_operations.txt is what a GPU printed.
#include <cstdio>
#include <initializer_list>

constexpr int lanes = 32;
constexpr unsigned everyLane = 0xffffffff;

__managed__ unsigned results[lanes];

template <class Operation>
__global__ void apply(unsigned mask, Operation operation) {
  results[threadIdx.x] = 0;
  if ((mask >> threadIdx.x & 1) != 0) results[threadIdx.x] = operation(static_cast<int>(threadIdx.x));
}

template <class Operation>
void show(const char* name, unsigned mask, int first, int second, Operation operation) {
  apply<<<1, lanes>>>(mask, operation);
  cudaDeviceSynchronize();
  printf("%s %x %d %d:", name, mask, first, second);
  for (unsigned result : results) printf(" %x", result);
  puts("");
}

#define SHOW(name, mask, first, second, expression) \
  show(name, mask, first, second, [=] __device__(int lane) -> unsigned { return expression; })

// PTX's own form, whose third operand packs the width and the last lane.
#define RAW_SHUFFLE(name, mode)                                       \
  __device__ int name(int value, int source, int packed) {            \
    asm volatile("shfl.sync." mode ".b32 %0, %1, %2, %3, 0xffffffff;" \
                 : "=r"(value)                                        \
                 : "r"(value), "r"(source), "r"(packed));             \
    return value;                                                     \
  }
RAW_SHUFFLE(rawIndex, "idx")
RAW_SHUFFLE(rawUp, "up")
RAW_SHUFFLE(rawDown, "down")
RAW_SHUFFLE(rawButterfly, "bfly")

void showShuffles() {
  for (int width : {1, 2, 8, 32}) {
    for (int source : {0, 1, 5, 9, 31, 32, 37, -1}) {
      SHOW("shfl", everyLane, source, width, __shfl_sync(everyLane, lane, source, width));
      SHOW("shfl_up", everyLane, source, width, __shfl_up_sync(everyLane, lane, source, width));
      SHOW("shfl_down", everyLane, source, width, __shfl_down_sync(everyLane, lane, source, width));
      SHOW("shfl_xor", everyLane, source, width, __shfl_xor_sync(everyLane, lane, source, width));
    }
    SHOW("shfl by lane", everyLane, 0, width, __shfl_sync(everyLane, lane, 3 - 7 * lane, width));
    SHOW("shfl of 64 bits", everyLane, 0, width, __shfl_down_sync(everyLane, 0x100000001LL * lane, 1, width) >> 24);
  }
  for (int packed : {0, 0x1f, 0x0c, 0x1800, 0x181f, 0x1003}) {
    for (int source : {3, 20}) {
      SHOW("shfl.idx", everyLane, source, packed, rawIndex(lane, source, packed));
      SHOW("shfl.up", everyLane, source, packed, rawUp(lane, source, packed));
      SHOW("shfl.down", everyLane, source, packed, rawDown(lane, source, packed));
      SHOW("shfl.bfly", everyLane, source, packed, rawButterfly(lane, source, packed));
    }
  }
}

__device__ unsigned matchAll(unsigned mask, long long value) {
  int allEqual = 0;
  unsigned members = __match_all_sync(mask, value, &allEqual);
  return members ^ allEqual;
}

void showVotesAndMatches(unsigned mask) {
  for (int limit : {0, 5, 32}) {
    SHOW("ballot", mask, limit, 0, __ballot_sync(mask, lane < limit));
    SHOW("all", mask, limit, 0, __all_sync(mask, lane < limit));
    SHOW("any", mask, limit, 0, __any_sync(mask, lane < limit));
    SHOW("uni", mask, limit, 0, __uni_sync(mask, lane < limit));
  }
  for (int kinds : {1, 3}) {
    SHOW("match_any", mask, kinds, 0, __match_any_sync(mask, lane % kinds));
    SHOW("match_any of 64 bits", mask, kinds, 0, __match_any_sync(mask, 0x100000000LL * (lane % kinds)));
    SHOW("match_any of signed zeros", mask, kinds, 0, __match_any_sync(mask, lane % kinds == 0 ? 0.0F : -0.0F));
    SHOW("match_all", mask, kinds, 0, matchAll(mask, 0x100000000LL * (lane % kinds)));
  }
}

__device__ unsigned scrambled(int lane) { return 0x9e3779b9U * (lane + 1) | 0x100; }

void showReductions(unsigned mask) {
  SHOW("reduce_add", mask, 0, 0, __reduce_add_sync(mask, scrambled(lane)));
  SHOW("reduce_min", mask, 0, 0, __reduce_min_sync(mask, scrambled(lane)));
  SHOW("reduce_max", mask, 0, 0, __reduce_max_sync(mask, scrambled(lane)));
  SHOW("reduce_min signed", mask, 0, 0, __reduce_min_sync(mask, static_cast<int>(scrambled(lane))));
  SHOW("reduce_max signed", mask, 0, 0, __reduce_max_sync(mask, static_cast<int>(scrambled(lane))));
  SHOW("reduce_and", mask, 0, 0, __reduce_and_sync(mask, scrambled(lane)));
  SHOW("reduce_or", mask, 0, 0, __reduce_or_sync(mask, scrambled(lane)));
  SHOW("reduce_xor", mask, 0, 0, __reduce_xor_sync(mask, scrambled(lane)));
}

int main() {
  showShuffles();
  for (unsigned mask : {everyLane, 0x0000000fU, 0xa5a5a5a5U, 0x80000000U}) {
    showVotesAndMatches(mask);
    showReductions(mask);
  }
  return cudaGetLastError() == cudaSuccess ? 0 : 1;
}
