// expect: clean
// libcu++, with a barrier and a pipeline in shared memory.
#include <cooperative_groups.h>

#include <cstdio>
#include <cuda/atomic>
#include <cuda/barrier>
#include <cuda/pipeline>

constexpr int threads = 64, rounds = 3;
using Barrier = cuda::barrier<cuda::thread_scope_block>;

__global__ void reverse(const int* in, int* out, int* count) {
  __shared__ int tile[threads];
  __shared__ Barrier barrier;
  if (threadIdx.x == 0) init(&barrier, threads);
  __syncthreads();
  for (int round = 0; round < rounds; ++round) {
    cuda::memcpy_async(&tile[threadIdx.x], &in[round * threads + threadIdx.x], sizeof(int), barrier);
    barrier.arrive_and_wait();
    out[round * threads + threadIdx.x] = tile[threads - 1 - threadIdx.x];
    barrier.wait(barrier.arrive());
  }
  cuda::atomic_ref<int, cuda::thread_scope_device>(*count).fetch_add(1, cuda::memory_order_relaxed);
}

__global__ void reverseBack(int* data) {
  __shared__ int tile[threads];
  __shared__ cuda::pipeline_shared_state<cuda::thread_scope_block, 1> state;
  const auto block = cooperative_groups::this_thread_block();
  auto pipeline = cuda::make_pipeline(block, &state);
  for (int round = 0; round < rounds; ++round) {
    pipeline.producer_acquire();
    cuda::memcpy_async(block, tile, data + round * threads, sizeof tile, pipeline);
    pipeline.producer_commit();
    pipeline.consumer_wait();
    data[round * threads + threadIdx.x] = tile[threads - 1 - threadIdx.x];
    block.sync();
    pipeline.consumer_release();
  }
}

int main() {
  constexpr int count = threads * rounds;
  int* data;
  cudaMallocManaged(&data, (2 * count + 1) * sizeof(int));
  for (int at = 0; at < count; ++at) data[at] = at;
  data[2 * count] = 0;
  reverse<<<1, threads>>>(data, data + count, data + 2 * count);
  reverseBack<<<1, threads>>>(data + count);
  cudaDeviceSynchronize();
  bool isRight = data[2 * count] == threads;
  for (int at = 0; at < count; ++at) isRight &= data[count + at] == at;
  cudaFree(data);
  puts(isRight ? "ok" : "wrong");
}
