// The generic thread_group, and the two groups that every launch has: the block and the grid.
#pragma once

namespace gpulab_groups {

GPULAB_DEVICE unsigned rankInBlock() { return (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x; }
GPULAB_DEVICE unsigned threadsInBlock() { return blockDim.x * blockDim.y * blockDim.z; }

// A software barrier for a tile of several warps. One lane of each warp increments a counter, and spins until all the
// warps have done so.
GPULAB_DEVICE void syncWarpsOfTile(unsigned* arrivals, unsigned size) {
  syncLanes(~0ULL);
  if (__lane_id() == 0) {
    unsigned warps = size / warpSize;
    __threadfence_block();
    unsigned round = atomicAdd_block(arrivals, 1U) / warps;
    while (atomicAdd_block(arrivals, 0U) / warps == round) __nanosleep(0);
    __threadfence_block();
  }
  syncLanes(~0ULL);
}

struct Partitioner;

}  // namespace gpulab_groups

namespace cooperative_groups {

// Each derived group hides these functions with versions that need no run-time test of `kind`.
class thread_group {
 public:
  GPULAB_DEVICE unsigned long long size() const { return count; }
  GPULAB_DEVICE unsigned long long num_threads() const { return count; }
  GPULAB_DEVICE unsigned long long thread_rank() const { return rank; }

  GPULAB_DEVICE void sync() const {
    if (kind == Kind::Lanes) {
      gpulab_groups::syncLanes(lanes);
    } else if (kind == Kind::Block) {
      __syncthreads();
    } else if (kind == Kind::Warps) {
      gpulab_groups::syncWarpsOfTile(arrivals, count);
    } else {
      gpulab_groups::syncGrid();
    }
  }

 protected:
  friend gpulab_groups::Partitioner;
  enum class Kind { Lanes, Warps, Block, Grid };

  GPULAB_DEVICE thread_group(Kind kind, unsigned long long count, unsigned long long rank, unsigned long long lanes = 0)
      : kind(kind), count(count), rank(rank), lanes(lanes) {}

  Kind kind;
  unsigned long long count;
  unsigned long long rank;
  unsigned long long lanes;      // The members, if they are within a warp.
  unsigned* arrivals = nullptr;  // The barrier, if they are a tile of several warps.
};

// CUDA needs this memory for tiles of several warps before compute capability 8.0. Here it is empty.
template <unsigned MaxBlockSize = 1024>
struct block_tile_memory {};

class thread_block : public thread_group {
 public:
  struct arrival_token {};

  GPULAB_DEVICE thread_block() : thread_group(Kind::Block, size(), thread_rank()) {}

  static GPULAB_DEVICE void sync() { __syncthreads(); }
  static GPULAB_DEVICE unsigned size() { return gpulab_groups::threadsInBlock(); }
  static GPULAB_DEVICE unsigned num_threads() { return gpulab_groups::threadsInBlock(); }
  static GPULAB_DEVICE unsigned thread_rank() { return gpulab_groups::rankInBlock(); }
  static GPULAB_DEVICE dim3 group_index() { return blockIdx; }
  static GPULAB_DEVICE dim3 thread_index() { return threadIdx; }
  static GPULAB_DEVICE dim3 group_dim() { return blockDim; }
  static GPULAB_DEVICE dim3 dim_threads() { return blockDim; }
  static GPULAB_DEVICE arrival_token barrier_arrive() { return {}; }
  static GPULAB_DEVICE void barrier_wait(arrival_token&&) { __syncthreads(); }
};

class grid_group : public thread_group {
 public:
  struct arrival_token {};

  GPULAB_DEVICE grid_group() : thread_group(Kind::Grid, size(), thread_rank()) {}

  static GPULAB_DEVICE bool is_valid() { return gpulab_groups::gridCanSync(); }
  static GPULAB_DEVICE void sync() { gpulab_groups::syncGrid(); }
  static GPULAB_DEVICE unsigned long long num_blocks() { return 1ULL * gridDim.x * gridDim.y * gridDim.z; }
  static GPULAB_DEVICE unsigned long long block_rank() {
    return (1ULL * blockIdx.z * gridDim.y + blockIdx.y) * gridDim.x + blockIdx.x;
  }
  static GPULAB_DEVICE unsigned long long size() { return num_blocks() * gpulab_groups::threadsInBlock(); }
  static GPULAB_DEVICE unsigned long long num_threads() { return size(); }
  static GPULAB_DEVICE unsigned long long thread_rank() {
    return block_rank() * gpulab_groups::threadsInBlock() + gpulab_groups::rankInBlock();
  }
  static GPULAB_DEVICE dim3 group_dim() { return gridDim; }
  static GPULAB_DEVICE dim3 dim_blocks() { return gridDim; }
  static GPULAB_DEVICE dim3 block_index() { return blockIdx; }
  static GPULAB_DEVICE dim3 dim_threads() {
    return {gridDim.x * blockDim.x, gridDim.y * blockDim.y, gridDim.z * blockDim.z};
  }
  static GPULAB_DEVICE dim3 thread_index() {
    return {blockIdx.x * blockDim.x + threadIdx.x, blockIdx.y * blockDim.y + threadIdx.y,
            blockIdx.z * blockDim.z + threadIdx.z};
  }
  static GPULAB_DEVICE arrival_token barrier_arrive() { return {}; }
  static GPULAB_DEVICE void barrier_wait(arrival_token&&) { gpulab_groups::syncGrid(); }
};

GPULAB_DEVICE thread_block this_thread_block() { return {}; }

template <unsigned MaxBlockSize>
GPULAB_DEVICE thread_block this_thread_block(block_tile_memory<MaxBlockSize>&) {
  return {};
}

GPULAB_DEVICE grid_group this_grid() { return {}; }

}  // namespace cooperative_groups
