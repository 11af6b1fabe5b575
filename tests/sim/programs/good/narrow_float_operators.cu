// expect: clean
// half and bfloat16: operators, rounding modes and pairs give the same bits on the host and on the device.
#include <cuda_bf16.h>
#include <cuda_fp16.h>

#include <cassert>
#include <cmath>
#include <cstdio>

constexpr int sampleCount = 96;
constexpr int resultCount = 14;

struct Results {
  unsigned short bits[resultCount];
};

__managed__ float inputs[sampleCount];
__managed__ Results fromHost[sampleCount];

__host__ __device__ Results compute(float x) {
  half h = x, three = 3;
  nv_bfloat16 b = x;
  half2 pair = __floats2half2_rn(x, 0.1F) * __half2half2(three);
  half counter = h;
  counter += three;
  ++counter;
  return {{__half_as_ushort(h), __half_as_ushort(__float2half_rz(x)), __half_as_ushort(__float2half_rd(x)),
           __half_as_ushort(__float2half_ru(x)), __bfloat16_as_ushort(b), __bfloat16_as_ushort(__float2bfloat16_rd(x)),
           __bfloat16_as_ushort(__float2bfloat16_ru(x)), __half_as_ushort(counter), __half_as_ushort(-h),
           __half_as_ushort(__low2half(pair)), __half_as_ushort(__high2half(pair)), __bfloat16_as_ushort(b * b),
           __half_as_ushort(__hmax(h, three)), static_cast<unsigned short>(h < three)}};
}

__global__ void check() {
  Results results = compute(inputs[threadIdx.x]);
  for (int i = 0; i < resultCount; i++) assert(results.bits[i] == fromHost[threadIdx.x].bits[i]);

  assert(__half2int_rn(half(2.5F)) == 2 && __half2int_ru(half(2.5F)) == 3 &&
         __bfloat162uint_rz(nv_bfloat16(-7.0F)) == 0);
  assert(__half2float(__int2half_rz(2051)) == 2050 && __half2float(half(1.0F) / half(4.0F)) == 0.25F);
  assert(__hisinf(half(-1e6F)) == -1 && __hisnan(hsqrt(half(-1.0F))) && hexp2(half(3.0F)) == half(8.0F));
  assert(__hfma_relu(half(2.0F), half(-3.0F), half(1.0F)) == half(0.0F));
  float2 compared = __half22float2(__hgt2(__floats2half2_rn(1, 5), __float2half2_rn(2)));
  assert(compared.x == 0 && compared.y == 1);
  nv_bfloat162 product = __hcmadd(__floats2bfloat162_rn(1, 2), __floats2bfloat162_rn(3, 4), __float2bfloat162_rn(1));
  assert(__low2float(product) == -4 && __high2float(product) == 11);
}

int main() {
  // From below half's subnormals to beyond its largest number, with ties among them.
  for (int i = 0; i < sampleCount; i++) {
    inputs[i] = std::ldexp(i % 2 == 0 ? 1 + (i % 8 + 1) / 2048.0F : -1.2345678F, i / 2 - 28);
    fromHost[i] = compute(inputs[i]);
  }
  check<<<1, sampleCount>>>();
  bool ok = cudaDeviceSynchronize() == cudaSuccess && cudaGetLastError() == cudaSuccess;
  puts(ok ? "ok" : "wrong");
  return ok ? 0 : 1;
}
