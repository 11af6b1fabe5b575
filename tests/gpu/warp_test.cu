// The device side: lanes, shuffles, votes, groups and 16-bit numbers. Each test holds at 32 and at 64 lanes.
#include <gpu/bfloat16.h>
#include <gpu/compute_here.h>
#include <gpu/cooperative_groups.h>
#include <gpu/fast_math.h>
#include <gpu/half.h>

#include "suite.h"

namespace cg = cooperative_groups;

constexpr int threads = 128;
using Result = long long;

template <typename Function>
static __global__ void eachThreadKernel(Function function, Result* results) {
  int thread = threadIdx.y * blockDim.x + threadIdx.x;
  results[thread] = function(thread);
}

// onDevice(thread) must equal expected(thread, lane, warpSize) in each thread of a block with two dimensions.
template <typename OnDevice, typename Expected>
static void checkEachThread(OnDevice onDevice, Expected expected) {
  int lanes = deviceProperties().warpSize;
  gpu::Buffer<Result> results(threads);
  eachThreadKernel<<<1, dim3(16, threads / 16)>>>(onDevice, results.data());
  OK(gpuGetLastError());
  std::vector<Result> actual = toHost(results);
  for (int thread = 0; thread < threads; ++thread) {
    CAPTURE(thread);
    REQUIRE(actual[thread] == Result(expected(thread, thread % lanes, lanes)));
  }
}

#define CHECK_EACH_THREAD(onDevice, expected)                                                                         \
  do {                                                                                                                \
    INFO(#onDevice);                                                                                                  \
    checkEachThread([] __device__(int thread) { return (void)thread, Result(onDevice); },                             \
                    [](int thread, int lane, int lanes) { return (void)thread, (void)lane, (void)lanes, expected; }); \
  } while (false)

static __device__ int oddLanesOnly(int thread) {
  gpuLaneMask odd = gpuBallot(thread % 2 == 1);
  if (thread % 2 == 0) return -1;
  int sum = gpuShflSync(odd, thread, 1) + gpuShflXorSync(odd, thread, 2);
  return sum + gpuShflUpSync(odd, thread, 2) + gpuShflDownSync(odd, thread, 2);
}

// Each half of the warp votes apart from the other, on the same line.
static __device__ int votesByHalves() {
  bool upper = gpuLaneId() >= gpuWarpSize() / 2;
  gpuLaneMask upperLanes = gpuBallot(upper), lowerLanes = gpuBallot(!upper);
  gpuLaneMask half = upper ? upperLanes : lowerLanes;
  int count = gpuCountLanes(gpuBallotSync(half, true));
  return count * 100 + gpuAnySync(half, upper) * 10 + gpuAllSync(half, upper);
}

static __device__ int throughSharedMemory(int thread) {
  __shared__ int staged[threads];
  staged[thread] = thread;
  gpuSyncWarp(gpuFullMask);
  return staged[thread ^ (gpuWarpSize() - 1)];
}

static __device__ int tileSum(int thread) {
  cg::thread_block block = cg::this_thread_block();
  auto tile = cg::tiled_partition<8>(block);
  for (int distance = 4; distance > 0; distance /= 2) thread += tile.shfl_down(thread, distance);
  block.sync();
  return tile.shfl(thread, 0);
}

static __device__ float halfArithmetic(int thread) {
  gpuHalf2 pair = __halves2half2(gpuFloatToHalf(thread), gpuFloatToHalf(2));
  pair = __hmul2(pair, pair);
  return gpuHalfToFloat(__high2half(pair) + gpuFloatToHalf(thread));
}

struct Triple {
  short a, b, c;
};

TEST_CASE("a thread knows its lane") {
  CHECK_EACH_THREAD(gpuWarpSize(), lanes);
  CHECK_EACH_THREAD(gpuLaneId(), lane);
  CHECK_EACH_THREAD(gpuLanesBelow(), (1ull << lane) - 1);
  CHECK_EACH_THREAD(gpuActiveMask() >> gpuLaneId() & 1, 1);
}

TEST_CASE("shuffles reach across the whole warp") {
  CHECK_EACH_THREAD(gpuShfl(thread, gpuWarpSize() - 1), thread - lane + lanes - 1);
  CHECK_EACH_THREAD(gpuShflUp(thread, 20), lane < 20 ? thread : thread - 20);
  CHECK_EACH_THREAD(gpuShflDown(thread, 20), lane + 20 < lanes ? thread + 20 : thread);
  CHECK_EACH_THREAD(gpuShflXor(thread, gpuWarpSize() / 2), thread ^ (lanes / 2));
}

TEST_CASE("a width splits the warp") {
  CHECK_EACH_THREAD(gpuShfl(thread, 3, 8), thread / 8 * 8 + 3);
  CHECK_EACH_THREAD(gpuShflDown(thread, 1, 16), thread % 16 == 15 ? thread : thread + 1);
}

TEST_CASE("any plain type can be shuffled") {
  CHECK_EACH_THREAD(gpuShflXor(thread * 1e12, 1), (thread ^ 1) * 1e12);
  CHECK_EACH_THREAD(gpuShflXor(static_cast<unsigned char>(thread), 1), thread ^ 1);
  CHECK_EACH_THREAD(gpuShflXor(Triple{1, 2, short(thread)}, 1).c, thread ^ 1);
  CHECK_EACH_THREAD(gpuHalfToFloat(gpuShflXor(gpuFloatToHalf(thread), 1)), thread ^ 1);
}

TEST_CASE("votes count every lane") {
  CHECK_EACH_THREAD(gpuBallot(gpuLaneId() == gpuWarpSize() - 1), 1ull << (lanes - 1));
  CHECK_EACH_THREAD(gpuCountLanes(gpuBallot(thread % 2 == 0)), lanes / 2);
  CHECK_EACH_THREAD(gpuFirstLane(gpuBallot(gpuLaneId() >= gpuWarpSize() - 3)), lanes - 3);
  CHECK_EACH_THREAD(gpuFirstLane(gpuBallot(false)), -1);
  CHECK_EACH_THREAD(gpuAny(thread == 63), thread / lanes == 63 / lanes);
  CHECK_EACH_THREAD(gpuAll(thread != 63), thread / lanes != 63 / lanes);
}

TEST_CASE("a mask leaves the other lanes out") {
  CHECK_EACH_THREAD(oddLanesOnly(thread), thread % 2 == 0
                                              ? -1
                                              : (thread - lane + 1) + (thread ^ 2) + (lane < 2 ? thread : thread - 2) +
                                                    (lane + 2 < lanes ? thread + 2 : thread));
  CHECK_EACH_THREAD(votesByHalves(), lanes / 2 * 100 + (lane >= lanes / 2 ? 11 : 0));
}

TEST_CASE("a warp barrier orders shared memory") {
  CHECK_EACH_THREAD(throughSharedMemory(thread), thread ^ (lanes - 1));
}

TEST_CASE("cooperative groups have tiles") { CHECK_EACH_THREAD(tileSum(thread), thread / 8 * 64 + 28); }

TEST_CASE("16-bit numbers round to even, on the device and on the host") {
  CHECK_EACH_THREAD(halfArithmetic(thread), 4 + thread);
  CHECK_EACH_THREAD(gpuHalfToFloat(gpuFloatToHalf(2049 + thread % 2 * 2)), 2048 + thread % 2 * 4);
  CHECK_EACH_THREAD(gpuBfloat16ToFloat(gpuFloatToBfloat16(257 + thread % 2 * 2)), 256 + thread % 2 * 4);

  gpuHalf half = gpuFloatToHalf(2051);
  gpuBfloat16 brain = gpuFloatToBfloat16(259);
  CHECK(sizeof half + sizeof brain == 4);
  CHECK(gpuHalfToFloat(half) == 2052);
  CHECK(gpuBfloat16ToFloat(brain) == 260);
}

TEST_CASE("the fast power of two is close to the exact one") {
  CHECK_EACH_THREAD(fabs(gpuFastExp2(thread / 3.0f - 20) / exp2(double(thread / 3.0f - 20)) - 1) < 4e-7, true);
  CHECK_EACH_THREAD(gpuFastExp2(-INFINITY) == 0, true);
}

TEST_CASE("a hint to the compiler changes no value") {
  CHECK_EACH_THREAD(gpuComputeHere(3 * thread) + gpuComputeHere(2.0f * thread), 5 * thread);
}
