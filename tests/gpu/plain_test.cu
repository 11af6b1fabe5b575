// The portable versions of instructions that AMD GPUs lack.
#include <gpu/plain/bfloat16_fma.h>
#include <gpu/plain/match_and_reduce.h>

#include "suite.h"

struct Collective {
  gpuLaneMask peers, allOrNone;
  int allEqual, sum;
};

// The lanes below `split` form one group, and the others a second one.
static __global__ void collectiveKernel(Collective* out, int split) {
  int lane = gpuLaneId();
  gpuLaneMask below = gpuBallot(lane < split), above = gpuBallot(lane >= split);
  gpuLaneMask mask = lane < split ? below : above;
  out[lane].peers = gpu::plain::matchAny(mask, (1LL << 40) * (lane % 3));
  out[lane].allOrNone = gpu::plain::matchAll(mask, lane < 5 ? 1.5f : float(lane), &out[lane].allEqual);
  out[lane].sum = gpu::plain::reduceLanes(mask, lane + 1, [](int a, int b) { return a + b; });
}

TEST_CASE("matches and reductions keep to the lanes of their mask") {
  const int lanes = deviceProperties().warpSize;
  for (int split : {0, 5, lanes - 3}) {
    gpu::Buffer<Collective> out(lanes);
    collectiveKernel<<<1, lanes>>>(out.data(), split);
    std::vector<Collective> results = toHost(out);
    for (int lane = 0; lane < lanes; ++lane) {
      Collective expected{0, 0, split == 5 && lane < 5, 0};
      for (int other = 0; other < lanes; ++other) {
        if ((other < split) != (lane < split)) continue;
        if (other % 3 == lane % 3) expected.peers |= gpuLaneMask{1} << other;
        if (expected.allEqual) expected.allOrNone |= gpuLaneMask{1} << other;
        expected.sum += other + 1;
      }
      CHECK(results[lane].peers == expected.peers);
      CHECK(results[lane].allOrNone == expected.allOrNone);
      CHECK(results[lane].allEqual == expected.allEqual);
      CHECK(results[lane].sum == expected.sum);
    }
  }
}

static __global__ void multiplyAddKernel(float a, float b, float c, float* out) {
  *out =
      gpuBfloat16ToFloat(gpu::plain::multiplyAdd(gpuFloatToBfloat16(a), gpuFloatToBfloat16(b), gpuFloatToBfloat16(c)));
}

static float multiplyAdd(float a, float b, float c) {
  gpu::Buffer<float> out(1);
  multiplyAddKernel<<<1, 1>>>(a, b, c, out.data());
  return toHost(out)[0];
}

TEST_CASE("a bfloat16 multiply-add rounds once") {
  CHECK(multiplyAdd(3, 4, 5) == 17);
  // 7 * 37 is 259, which lies halfway between two bfloat16 values. The smallest addend decides which is nearer.
  CHECK(multiplyAdd(7, 37, 0) == 260);
  CHECK(multiplyAdd(7, 37, -0x1p-20f) == 258);
  CHECK(multiplyAdd(7, 37, -0x1p-100f) == 258);
  CHECK(multiplyAdd(9, 29, 0) == 260);
  CHECK(multiplyAdd(9, 29, 0x1p-100f) == 262);
  CHECK(multiplyAdd(0x1p100f, 0x1p100f, 1) == INFINITY);
}
