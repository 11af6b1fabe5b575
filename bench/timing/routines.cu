// The cost of what compiles to many instructions: divisions, square roots and the functions of the maths library.
#include "measure.h"

namespace {

constexpr int rounds = 256;
constexpr int unrolled = 4;

// Arguments in the range where programs use these functions. Huge ones would take slower paths.
template <class Value>
__device__ Value typicalArgument(unsigned seed) {
  if constexpr (Value(0.5) == 0) return 1000 + scatter(seed) % 100'000;
  return Value(0.2) + Value(scatter(seed) % 1024) / 2048;
}

// `zero` hides from the compiler that the arguments stay the same.
template <class Value, class Routine>
__global__ void runRoutine(Value* sink, Value zero, Routine routine) {
  Value first = typicalArgument<Value>(threadIdx.x), second = typicalArgument<Value>(threadIdx.x + 7), x = first;
#pragma unroll 1
  for (int round = 0; round < rounds; ++round) {
#pragma unroll
    for (int step = 0; step < unrolled; ++step) x = routine(x, second) * zero + first;
  }
  sink[threadIdx.x] = x;
}

struct Cost {
  double interval, latency;
};

template <class Value, class Routine>
Cost costOf(Routine routine) {
  constexpr int warpsPerScheduler = 8;
  auto run = [&](int threads) {
    return cyclesOf([&] { runRoutine<<<1, threads>>>(reinterpret_cast<Value*>(card.sink), Value(0), routine); }) /
           (rounds * unrolled);
  };
  return {run(warpsPerScheduler * schedulers * warpLanes) / warpsPerScheduler, run(warpLanes)};
}

template <class Value, class Routine>
void measure(const char* name, Routine routine) {
  Cost cost = costOf<Value>(routine), overhead = costOf<Value>([] __device__(Value x, Value) { return x; });
  std::printf("ROUTINE(\"%s\", %.1f, %.0f)\n", name, std::max(cost.interval - overhead.interval, 1.0),
              cost.latency - overhead.latency);
}

}  // namespace

// `x` changes from one call to the next, and `y` does not.
#define MEASURE(name, Value, expression) \
  measure<Value>(name, [] __device__(Value x, Value y) -> Value { return expression; })
#define IN_BOTH_PRECISIONS(function, ...)                          \
  MEASURE("__nv_" #function "f", float, function##f(__VA_ARGS__)); \
  MEASURE("__nv_" #function, double, function(__VA_ARGS__))

void measureRoutines() {
  MEASURE("div.32", int, y / x);
  MEASURE("div.32 by an invariant", int, x / y);
  MEASURE("div.64", long long, y / x);
  MEASURE("div.f32", float, y / x);
  MEASURE("div.f32 by an invariant", float, x / 3.3F);
  MEASURE("div.f64", double, y / x);
  MEASURE("rcp.f32", float, 1 / x);
  MEASURE("rcp.f64", double, 1 / x);
  MEASURE("sqrt.f32", float, sqrtf(x));
  MEASURE("sqrt.f64", double, sqrt(x));
  MEASURE("match", int, __match_any_sync(~0U, x % 8));
  MEASURE("redux", int, __reduce_add_sync(~0U, x));
  MEASURE("__nv_powf of a constant", float, powf(1.7F, x));
  MEASURE("__nv_pow of a constant", double, pow(1.7, x));
  IN_BOTH_PRECISIONS(pow, x, y);
  IN_BOTH_PRECISIONS(atan2, y, x);
  IN_BOTH_PRECISIONS(hypot, x, y);
  IN_BOTH_PRECISIONS(fmod, y * 16, x);
  IN_BOTH_PRECISIONS(rsqrt, x);
  IN_BOTH_PRECISIONS(cbrt, x);
  IN_BOTH_PRECISIONS(round, x);
  IN_BOTH_PRECISIONS(exp, x);
  IN_BOTH_PRECISIONS(exp2, x);
  IN_BOTH_PRECISIONS(exp10, x);
  IN_BOTH_PRECISIONS(expm1, x);
  IN_BOTH_PRECISIONS(log, x);
  IN_BOTH_PRECISIONS(log2, x);
  IN_BOTH_PRECISIONS(log10, x);
  IN_BOTH_PRECISIONS(log1p, x);
  IN_BOTH_PRECISIONS(sin, x);
  IN_BOTH_PRECISIONS(cos, x);
  IN_BOTH_PRECISIONS(tan, x);
  IN_BOTH_PRECISIONS(sinpi, x);
  IN_BOTH_PRECISIONS(cospi, x);
  IN_BOTH_PRECISIONS(asin, x);
  IN_BOTH_PRECISIONS(acos, x);
  IN_BOTH_PRECISIONS(atan, x);
  IN_BOTH_PRECISIONS(sinh, x);
  IN_BOTH_PRECISIONS(cosh, x);
  IN_BOTH_PRECISIONS(tanh, x);
  IN_BOTH_PRECISIONS(erf, x);
  IN_BOTH_PRECISIONS(erfc, x);
  IN_BOTH_PRECISIONS(erfinv, x);
  IN_BOTH_PRECISIONS(normcdf, x);
  IN_BOTH_PRECISIONS(lgamma, x);
  IN_BOTH_PRECISIONS(tgamma, x);
}
