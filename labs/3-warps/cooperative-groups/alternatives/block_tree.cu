#include <gpu/cooperative_groups.h>
#include <gpu/gpu.h>

#include "lab.h"

namespace cg = cooperative_groups;

constexpr int blockSize = 128;

// One block on each SM. It finds its largest value by halving in shared memory, and the kernel clears *peak itself.
__global__ void normaliseKernel(const int* samples, float* out, int* peak, int n) {
  __shared__ int loudest[blockSize];
  cg::grid_group grid = cg::this_grid();
  cg::thread_block block = cg::this_thread_block();
  int rank = block.thread_rank();
  if (grid.thread_rank() == 0) *peak = 0;

  loudest[rank] = 0;
  for (int i = grid.thread_rank(); i < n; i += grid.size()) loudest[rank] = max(loudest[rank], abs(samples[i]));
  for (int half = blockSize / 2; half > 0; half /= 2) {
    block.sync();
    if (rank < half) loudest[rank] = max(loudest[rank], loudest[rank + half]);
  }
  grid.sync();
  if (rank == 0) atomicMax(peak, loudest[0]);
  grid.sync();
  for (int i = grid.thread_rank(); i < n; i += grid.size()) out[i] = samples[i] * (1.0f / *peak);
}

void normalise(const int* samples, float* out, int* peak, int n) {
  int multiprocessors = 0;
  GPU_CHECK(gpuDeviceGetAttribute(&multiprocessors, gpuDevAttrMultiProcessorCount, 0));
  void* arguments[] = {&samples, &out, &peak, &n};
  GPU_CHECK(gpuLaunchCooperativeKernel(normaliseKernel, multiprocessors, blockSize, arguments, 0, nullptr));
}
