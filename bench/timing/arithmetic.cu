// The rate and the latency of each arithmetic unit.
#include <string>

#include "measure.h"

namespace {

constexpr int rounds = 512;
constexpr int unrolled = 16;

// Each chain is a sequence of dependent operations. One chain shows the latency, and many show the rate.
template <int chains, class Value, class Operation>
__global__ void runChains(Value* sink, Value operand, Operation operation) {
  Value values[chains];
  for (int chain = 0; chain < chains; ++chain) values[chain] = sink[threadIdx.x * chains + chain];
#pragma unroll 1
  for (int round = 0; round < rounds; ++round) {
#pragma unroll
    for (int step = 0; step < unrolled * chains; ++step) operation(values[step % chains], operand);
  }
  for (int chain = 0; chain < chains; ++chain) sink[threadIdx.x * chains + chain] = values[chain];
}

template <class Value, class Operation>
void measureUnit(const std::string& name, Operation operation) {
  constexpr int chains = 4, warpsPerScheduler = 4;
  auto* sink = reinterpret_cast<Value*>(card.sink);
  double busy =
      cyclesOf([&] { runChains<chains><<<1, warpsPerScheduler * schedulers * warpLanes>>>(sink, Value{}, operation); });
  double alone = cyclesOf([&] { runChains<1><<<1, warpLanes>>>(sink, Value{}, operation); });
  print((name + ".interval").c_str(), busy / (rounds * unrolled * chains * warpsPerScheduler));
  print((name + ".latency").c_str(), alone / (rounds * unrolled));
}

__global__ void countedLoop(float* sink, int count) {
  float value = sink[threadIdx.x];
#pragma unroll 1
  for (int round = 0; round < count; ++round) value += 1;
  sink[threadIdx.x] = value;
}

}  // namespace

void measureArithmetic() {
  measureUnit<float>("fp32", [] __device__(float& x, float y) { x = fmaf(x, x, y); });
  measureUnit<double>("fp64", [] __device__(double& x, double y) { x = fma(x, x, y); });
  measureUnit<unsigned>("fp16", [] __device__(unsigned& x, unsigned y) {
    asm volatile("fma.rn.f16x2 %0, %0, %0, %1;" : "+r"(x) : "r"(y));
  });
  measureUnit<unsigned>("logic", [] __device__(unsigned& x, unsigned y) { x = __funnelshift_l(x, y, x); });
  measureUnit<unsigned>("multiply", [] __device__(unsigned& x, unsigned y) { x = x * x + y; });
  measureUnit<float>("special", [] __device__(float& x, float) {
    asm volatile("ex2.approx.ftz.f32 %0, %0;" : "+f"(x));
  });
  measureUnit<unsigned>("shuffle", [] __device__(unsigned& x, unsigned y) { x = __shfl_xor_sync(~0U, x, y); });
  measureUnit<unsigned>("vote",
                        [] __device__(unsigned& x, unsigned y) { x = __ballot_sync(~0U, x > y + threadIdx.x); });
  measureUnit<float4>("tensor", [] __device__(float4 & sums, float4 input) {
    asm volatile(
        "mma.sync.aligned.m16n8k16.row.col.f32.f16.f16.f32 {%0, %1, %2, %3}, {%4, %5, %6, %7}, {%4, %5}, "
        "{%0, %1, %2, %3};"
        : "+f"(sums.x), "+f"(sums.y), "+f"(sums.z), "+f"(sums.w)
        : "r"(__float_as_uint(input.x)), "r"(__float_as_uint(input.y)), "r"(__float_as_uint(input.z)),
          "r"(__float_as_uint(input.w)));
  });

  constexpr int count = 20'000;
  print("loopCycles",
        cyclesOf([] { countedLoop<<<1, warpLanes>>>(reinterpret_cast<float*>(card.sink), count); }) / count);
}
