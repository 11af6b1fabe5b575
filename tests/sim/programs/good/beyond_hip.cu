// expect: clean
// A CUDA program that uses what HIP lacks in some version, and so tests the AMD drop-in.
#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>
#include <cooperative_groups/scan.h>
#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <math_constants.h>
#include <stdio.h>

namespace cg = cooperative_groups;

struct Results {
  long long smallest;
  int sum, lastPrefix, dot;
  __half halves;
  __half2 pairs;
  float narrow;
};

template <typename T>
__device__ T larger(T a, T b) {
  return a < b ? b : a;
}

__global__ void kernel(Results* results) {
  auto tile = cg::tiled_partition<16>(cg::this_thread_block());
  int rank = tile.thread_rank();
  int sum = cg::reduce(tile, rank, cg::plus<int>()), prefix = cg::exclusive_scan(tile, 1);
  atomicMin(&results->smallest, -1LL * threadIdx.x);
  atomicAdd(&results->halves, __hmax(__float2half(1), __float2half(-CUDART_INF_F)));
  atomicAdd(&results->pairs, __floats2half2_rn(1, 2));
  if (rank != 15) return;
  atomicAdd_block(&results->sum, sum);
  if (tile.meta_group_rank() != 0) return;
  __stcg(&results->lastPrefix, prefix);
  results->dot = __dp4a(0x01ff0203, 0x01010101, __ldcg(&results->dot));
  __nv_bfloat16 three = 3.0f;
  __nv_bfloat162 pair = __floats2bfloat162_rn(1, 2);
  __nv_bfloat16 nine = larger(three, three * three);
  nine += 0.0f;
  results->narrow = __bfloat162float(__hmax(-three, nine)) + __high2float(__hadd2(pair, pair));
}

void CUDART_CB setFlag(cudaStream_t, cudaError_t, void* flag) { *static_cast<bool*>(flag) = true; }

int main() {
  bool ok = cudaSetDeviceFlags(cudaDeviceMapHost) == cudaSuccess, called = false;
  ok &= cudaDeviceSetLimit(cudaLimitMallocHeapSize, 8 << 20) == cudaSuccess;
  Results *device, host{};
  ok &= cudaMalloc(&device, sizeof host) == cudaSuccess && cudaMemset(device, 0, sizeof host) == cudaSuccess;
  cudaPointerAttributes attributes;
  ok &= cudaPointerGetAttributes(&attributes, device) == cudaSuccess && attributes.type == cudaMemoryTypeDevice;
  kernel<<<1, 64>>>(device);
  ok &= cudaStreamAddCallback(nullptr, setFlag, &called, 0) == cudaSuccess && cudaDeviceSynchronize() == cudaSuccess;
  ok &=
      cudaMemcpy(&host, device, sizeof host, cudaMemcpyDeviceToHost) == cudaSuccess && cudaFree(device) == cudaSuccess;
  ok &= called && host.smallest == -63 && host.sum == 4 * 120 && host.lastPrefix == 15 && host.dot == 5;
  ok &= __half2float(host.halves) == 64 && __high2float(host.pairs) == 128 && host.narrow == 13;
  puts(ok ? "ok" : "wrong");
}
