// expect: clean
#include <cuda_fp8.h>

#include <cstdio>

__managed__ int failures;

template <class Fp8>
__device__ void checkFormat(unsigned largest, float largestValue) {
  Fp8 number, next;
  number.__x = threadIdx.x;
  next.__x = threadIdx.x + 1;
  if ((threadIdx.x & 0x7f) >= largest) return;
  const float low = float(number), high = float(next);
  const bool tieGoesToEven = Fp8((low + high) / 2).__x == (threadIdx.x + 1) / 2 * 2;
  if (Fp8(low).__x != number.__x || !tieGoesToEven || float(Fp8(1e9f)) != largestValue) atomicAdd(&failures, 1);
}

__global__ void convert() {
  checkFormat<__nv_fp8_e4m3>(0x7e, 448);
  checkFormat<__nv_fp8_e5m2>(0x7b, 57344);
}

// The lanes that give no row pass an address beyond the tile.
__global__ void loadMatrices() {
  __shared__ alignas(16) unsigned short tile[16][8];
  const unsigned lane = threadIdx.x;
  for (int at = lane; at < 128; at += 32) tile[at / 8][at % 8] = at;
  __syncwarp();
  const unsigned row = __cvta_generic_to_shared(tile) + 16 * lane;
  unsigned one, first, second;
  asm volatile("ldmatrix.sync.aligned.m8n8.x1.shared.b16 {%0}, [%1];" : "=r"(one) : "r"(row));
  asm volatile("ldmatrix.sync.aligned.m8n8.x2.trans.shared.b16 {%0, %1}, [%2];" : "=r"(first), "=r"(second) : "r"(row));
  const unsigned transposed = lane % 4 * 16 + lane / 4;
  if (one != 2 * lane + ((2 * lane + 1) << 16) || first != transposed + ((transposed + 8) << 16) ||
      second != first + 0x400040)
    atomicAdd(&failures, 1);
}

int main() {
  convert<<<1, 256>>>();
  loadMatrices<<<1, 32>>>();
  cudaDeviceSynchronize();
  puts(failures == 0 ? "ok" : "wrong");
}
