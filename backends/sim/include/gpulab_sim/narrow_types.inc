// A 16-bit floating-point type, its pair, and their conversions. cuda_fp16.h and cuda_bf16.h each include this with:
//   GPULAB_NARROW, GPULAB_PAIR           the types
//   GPULAB_NARROW_RAW, GPULAB_PAIR_RAW   their plain bits
//   GPULAB_NAME(before, after)           pastes the type's word ("half" or "bfloat16") into a function's name
//   GPULAB_PTX, GPULAB_FRACTION_BITS     the format

struct __align__(2) GPULAB_NARROW_RAW {
  unsigned short x;
};

struct __align__(4) GPULAB_PAIR_RAW {
  unsigned short x, y;
};

#ifdef __CUDA_ARCH__
#define GPULAB_ROUND(bits, value, mode, ptxMode, source, constraint) \
  asm("cvt." ptxMode "." GPULAB_PTX "." source " %0, %1;" : "=h"(bits) : constraint(value))
#else
#define GPULAB_ROUND(bits, value, mode, ptxMode, source, constraint) \
  bits = gpulab_sim::NarrowFormat<GPULAB_FRACTION_BITS>::narrow(value, gpulab_sim::Rounding::mode)
#endif

struct __align__(2) GPULAB_NARROW {
  unsigned short __x;

  GPULAB_NARROW() = default;
  GPULAB_HOST_DEVICE constexpr GPULAB_NARROW(GPULAB_NARROW_RAW raw) : __x(raw.x) {}

#define GPULAB_CONSTRUCTOR(Source, source, constraint) \
  GPULAB_HOST_DEVICE GPULAB_NARROW(Source value) { GPULAB_ROUND(__x, value, rn, "rn", source, constraint); }
  GPULAB_CONSTRUCTOR(float, "f32", "f")
  GPULAB_CONSTRUCTOR(double, "f64", "d")
  GPULAB_CONSTRUCTOR(int, "s32", "r")
  GPULAB_CONSTRUCTOR(unsigned, "u32", "r")
  GPULAB_CONSTRUCTOR(long, "s64", "l")
  GPULAB_CONSTRUCTOR(unsigned long, "u64", "l")
  GPULAB_CONSTRUCTOR(long long, "s64", "l")
  GPULAB_CONSTRUCTOR(unsigned long long, "u64", "l")
#undef GPULAB_CONSTRUCTOR

  GPULAB_HOST_DEVICE operator GPULAB_NARROW_RAW() const { return {__x}; }

  GPULAB_HOST_DEVICE operator float() const {
#ifdef __CUDA_ARCH__
    float value;
    asm("cvt.f32." GPULAB_PTX " %0, %1;" : "=f"(value) : "h"(__x));
    return value;
#else
    return gpulab_sim::NarrowFormat<GPULAB_FRACTION_BITS>::widen(__x);
#endif
  }
};

struct __align__(4) GPULAB_PAIR {
  GPULAB_NARROW x, y;

  GPULAB_PAIR() = default;
  GPULAB_HOST_DEVICE constexpr GPULAB_PAIR(GPULAB_NARROW low, GPULAB_NARROW high) : x(low), y(high) {}
  GPULAB_HOST_DEVICE constexpr GPULAB_PAIR(GPULAB_PAIR_RAW raw)
      : x(GPULAB_NARROW_RAW{raw.x}), y(GPULAB_NARROW_RAW{raw.y}) {}
  GPULAB_HOST_DEVICE operator GPULAB_PAIR_RAW() const { return {x.__x, y.__x}; }
};

GPULAB_HOST_DEVICE unsigned short GPULAB_NAME(__, _as_ushort)(GPULAB_NARROW value) { return value.__x; }
GPULAB_HOST_DEVICE short GPULAB_NAME(__, _as_short)(GPULAB_NARROW value) { return static_cast<short>(value.__x); }
GPULAB_HOST_DEVICE constexpr GPULAB_NARROW GPULAB_NAME(__ushort_as_, )(unsigned short bits) {
  return GPULAB_NARROW_RAW{bits};
}
GPULAB_HOST_DEVICE constexpr GPULAB_NARROW GPULAB_NAME(__short_as_, )(short bits) {
  return GPULAB_NARROW_RAW{static_cast<unsigned short>(bits)};
}

GPULAB_HOST_DEVICE GPULAB_NARROW GPULAB_NAME(__float2, )(float value) { return value; }
GPULAB_HOST_DEVICE GPULAB_NARROW GPULAB_NAME(__double2, )(double value) { return value; }
GPULAB_HOST_DEVICE float GPULAB_NAME(__, 2float)(GPULAB_NARROW value) { return value; }

#define GPULAB_IN_EVERY_MODE(DEFINE, ...) \
  DEFINE(rn, "rn", __VA_ARGS__)           \
  DEFINE(rz, "rz", __VA_ARGS__) DEFINE(rd, "rm", __VA_ARGS__) DEFINE(ru, "rp", __VA_ARGS__)

#define GPULAB_FROM(mode, ptxMode, word, Source, source, constraint)                 \
  GPULAB_HOST_DEVICE GPULAB_NARROW GPULAB_NAME(__##word##2, _##mode)(Source value) { \
    unsigned short bits;                                                             \
    GPULAB_ROUND(bits, value, mode, ptxMode, source, constraint);                    \
    return GPULAB_NARROW_RAW{bits};                                                  \
  }

#ifdef __CUDA__
#define GPULAB_TO(mode, ptxMode, word, Result, result, constraint)                                        \
  GPULAB_DEVICE Result GPULAB_NAME(__, 2##word##_##mode)(GPULAB_NARROW value) {                           \
    Result integer;                                                                                       \
    asm("cvt." ptxMode "i." result "." GPULAB_PTX " %0, %1;" : "=" constraint(integer) : "h"(value.__x)); \
    return integer;                                                                                       \
  }
#else
#define GPULAB_TO(...)
#endif

#define GPULAB_INTEGER(...) GPULAB_IN_EVERY_MODE(GPULAB_FROM, __VA_ARGS__) GPULAB_IN_EVERY_MODE(GPULAB_TO, __VA_ARGS__)
GPULAB_IN_EVERY_MODE(GPULAB_FROM, float, float, "f32", "f")
GPULAB_INTEGER(short, short, "s16", "h")
GPULAB_INTEGER(ushort, unsigned short, "u16", "h")
GPULAB_INTEGER(int, int, "s32", "r")
GPULAB_INTEGER(uint, unsigned, "u32", "r")
GPULAB_INTEGER(ll, long long, "s64", "l")
GPULAB_INTEGER(ull, unsigned long long, "u64", "l")
#undef GPULAB_INTEGER
#undef GPULAB_TO
#undef GPULAB_FROM
#undef GPULAB_IN_EVERY_MODE
#undef GPULAB_ROUND

GPULAB_HOST_DEVICE GPULAB_PAIR GPULAB_NAME(make_, 2)(GPULAB_NARROW low, GPULAB_NARROW high) { return {low, high}; }
GPULAB_HOST_DEVICE GPULAB_PAIR GPULAB_NAME(__halves2, 2)(GPULAB_NARROW low, GPULAB_NARROW high) { return {low, high}; }
GPULAB_HOST_DEVICE GPULAB_PAIR GPULAB_NAME(__floats2, 2_rn)(float low, float high) { return {low, high}; }
GPULAB_HOST_DEVICE GPULAB_PAIR GPULAB_NAME(__float2, 2_rn)(float value) { return {value, value}; }
GPULAB_HOST_DEVICE GPULAB_PAIR GPULAB_NAME(__float22, 2_rn)(float2 pair) { return {pair.x, pair.y}; }
GPULAB_HOST_DEVICE float2 GPULAB_NAME(__, 22float2)(GPULAB_PAIR pair) { return {pair.x, pair.y}; }
GPULAB_HOST_DEVICE float __low2float(GPULAB_PAIR pair) { return pair.x; }
GPULAB_HOST_DEVICE float __high2float(GPULAB_PAIR pair) { return pair.y; }
GPULAB_HOST_DEVICE GPULAB_NARROW GPULAB_NAME(__low2, )(GPULAB_PAIR pair) { return pair.x; }
GPULAB_HOST_DEVICE GPULAB_NARROW GPULAB_NAME(__high2, )(GPULAB_PAIR pair) { return pair.y; }
GPULAB_HOST_DEVICE GPULAB_PAIR GPULAB_NAME(__low2, 2)(GPULAB_PAIR pair) { return {pair.x, pair.x}; }
GPULAB_HOST_DEVICE GPULAB_PAIR GPULAB_NAME(__high2, 2)(GPULAB_PAIR pair) { return {pair.y, pair.y}; }
GPULAB_HOST_DEVICE GPULAB_PAIR GPULAB_NAME(__lows2, 2)(GPULAB_PAIR a, GPULAB_PAIR b) { return {a.x, b.x}; }
GPULAB_HOST_DEVICE GPULAB_PAIR GPULAB_NAME(__highs2, 2)(GPULAB_PAIR a, GPULAB_PAIR b) { return {a.y, b.y}; }
GPULAB_HOST_DEVICE GPULAB_PAIR __lowhigh2highlow(GPULAB_PAIR pair) { return {pair.y, pair.x}; }
