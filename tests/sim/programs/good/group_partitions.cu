// expect: clean
// Tiles of every width, coalesced groups and their partitions, with scans, votes and a shared copy.
#include <cooperative_groups.h>
#include <cooperative_groups/memcpy_async.h>
#include <cooperative_groups/reduce.h>
#include <cooperative_groups/scan.h>

#include <cassert>
#include <cstdio>
namespace cg = cooperative_groups;

constexpr int blockSize = 256;
__device__ int squares[blockSize];

template <int Size>
__device__ void checkTile(const cg::thread_block& block) {
  auto tile = cg::tiled_partition<Size>(block);
  int self = block.thread_rank(), rank = tile.thread_rank(), first = self - rank;
  assert(rank == self % Size && tile.meta_group_rank() == unsigned(self / Size) &&
         tile.meta_group_size() == blockSize / Size);
  assert(tile.shfl(self, 2) == first + 2);
  assert(cg::reduce(tile, self, cg::plus<int>()) == Size * first + Size * (Size - 1) / 2);
  assert(cg::inclusive_scan(tile, 2) == 2 * rank + 2);
  assert(cg::exclusive_scan(tile, 1.5) == 1.5 * rank);
  assert((tile.any(self == 70) != 0) == (first <= 70 && 70 < first + Size));
  assert((tile.all(self != 70) == 0) == (first <= 70 && 70 < first + Size));
  if constexpr (Size <= 32) {
    assert(tile.ballot(rank == 1 || rank == 3) == 0b1010);
    assert(tile.match_any(rank / 2) == 3U << (rank / 2 * 2));
    assert(tile.shfl_down(self, 1) == self + (rank + 1 < Size));
    assert(tile.shfl_xor(make_float3(0, 0, self), 1).z == (self ^ 1));
  }
}

// Works with a group of any kind.
__device__ int sumThroughShared(cg::thread_group group, int* cells, int value) {
  int rank = group.thread_rank(), total = 0;
  cells[rank] = value;
  group.sync();
  for (unsigned i = 0; i < group.size(); i++) total += cells[i];
  group.sync();
  return total;
}

__device__ void checkPartitions(const cg::thread_block& block) {
  auto tile = cg::tiled_partition<32>(block);
  unsigned rank = tile.thread_rank();
  cg::coalesced_group thirds = cg::labeled_partition(tile, int(rank % 3));
  assert(thirds.size() == (rank % 3 == 2 ? 10U : 11U) && thirds.thread_rank() == rank / 3);
  assert(thirds.shfl(rank, 4) == 12 + rank % 3);
  assert(thirds.shfl_up(rank, 2) == (rank < 6 ? rank : rank - 6));
  assert(thirds.ballot(rank < 9) == 0b111);
  assert(cg::reduce(thirds, rank, cg::less<unsigned>()) == rank % 3);
  assert(cg::exclusive_scan(thirds, 1U) == rank / 3);

  cg::coalesced_group side = cg::binary_partition(tile, rank < 8);
  assert(side.size() == (rank < 8 ? 8U : 24U));
  cg::coalesced_group quad = cg::tiled_partition(side, 4);
  assert(quad.size() == 4 && quad.shfl(rank, 0) == rank / 4 * 4);

  if (rank % 5 == 0) {
    cg::coalesced_group active = cg::coalesced_threads();
    assert(cg::reduce(active, 1U, cg::plus<unsigned>()) == active.size() && active.all(rank % 5 == 0));
  }
}

__global__ void check() {
  __shared__ int cells[blockSize];
  cg::thread_block block = cg::this_thread_block();
  int self = block.thread_rank();
  checkTile<4>(block);
  checkTile<32>(block);
  checkTile<64>(block);
  checkTile<128>(block);
  checkPartitions(block);

  assert(sumThroughShared(block, cells, 2) == 2 * blockSize);
  assert(sumThroughShared(cg::tiled_partition(block, 8), cells + self / 8 * 8, self) == self / 8 * 64 + 28);

  squares[self] = self * self;
  block.sync();
  cg::memcpy_async(block, cells, squares, sizeof cells);
  cg::wait(block);
  assert(cells[self ^ 77] == (self ^ 77) * (self ^ 77));
}

int main() {
  check<<<1, dim3(16, 8, 2)>>>();
  bool ok = cudaDeviceSynchronize() == cudaSuccess && cudaGetLastError() == cudaSuccess;
  puts(ok ? "ok" : "wrong");
  return ok ? 0 : 1;
}
