// Arithmetic on a 16-bit floating-point type and its pair. Follows narrow_types.inc, and uses the same macros.

#define GPULAB_BITS(pair) __builtin_bit_cast(unsigned, pair)

// On the host, float has enough bits that rounding twice gives the same result as rounding once.
#ifdef __CUDA_ARCH__
#define GPULAB_BINARY(name, pairName, opcode, onHost)                                                    \
  GPULAB_HOST_DEVICE GPULAB_NARROW name(GPULAB_NARROW a, GPULAB_NARROW b) {                              \
    asm(opcode "." GPULAB_PTX " %0, %1, %2;" : "=h"(a.__x) : "h"(a.__x), "h"(b.__x));                    \
    return a;                                                                                            \
  }                                                                                                      \
  GPULAB_HOST_DEVICE GPULAB_PAIR pairName(GPULAB_PAIR a, GPULAB_PAIR b) {                                \
    unsigned bits;                                                                                       \
    asm(opcode "." GPULAB_PTX "x2 %0, %1, %2;" : "=r"(bits) : "r"(GPULAB_BITS(a)), "r"(GPULAB_BITS(b))); \
    return __builtin_bit_cast(GPULAB_PAIR, bits);                                                        \
  }
#else
#define GPULAB_BINARY(name, pairName, opcode, onHost) GPULAB_THROUGH_FLOAT(name, pairName, onHost)
#endif

#define GPULAB_THROUGH_FLOAT(name, pairName, expression)                           \
  GPULAB_HOST_DEVICE GPULAB_NARROW name(GPULAB_NARROW left, GPULAB_NARROW right) { \
    float a = left, b = right;                                                     \
    return expression;                                                             \
  }                                                                                \
  GPULAB_HOST_DEVICE GPULAB_PAIR pairName(GPULAB_PAIR a, GPULAB_PAIR b) { return {name(a.x, b.x), name(a.y, b.y)}; }

#define GPULAB_SATURATED(value) __builtin_fminf(__builtin_fmaxf(value, 0), 1)
GPULAB_BINARY(__hadd, __hadd2, "add", a + b)
GPULAB_BINARY(__hsub, __hsub2, "sub", a - b)
GPULAB_BINARY(__hmul, __hmul2, "mul", (a * b))
GPULAB_BINARY(__hadd_rn, __hadd2_rn, "add.rn", a + b)
GPULAB_BINARY(__hsub_rn, __hsub2_rn, "sub.rn", a - b)
GPULAB_BINARY(__hmul_rn, __hmul2_rn, "mul.rn", (a * b))
GPULAB_BINARY(__hadd_sat, __hadd2_sat, "add.sat", GPULAB_SATURATED(a + b))
GPULAB_BINARY(__hsub_sat, __hsub2_sat, "sub.sat", GPULAB_SATURATED(a - b))
GPULAB_BINARY(__hmul_sat, __hmul2_sat, "mul.sat", GPULAB_SATURATED(a* b))
GPULAB_BINARY(__hmin, __hmin2, "min", __builtin_fminf(a, b))
GPULAB_BINARY(__hmax, __hmax2, "max", __builtin_fmaxf(a, b))
GPULAB_BINARY(__hmin_nan, __hmin2_nan, "min.NaN", __builtin_isunordered(a, b) ? a + b : __builtin_fminf(a, b))
GPULAB_BINARY(__hmax_nan, __hmax2_nan, "max.NaN", __builtin_isunordered(a, b) ? a + b : __builtin_fmaxf(a, b))
GPULAB_THROUGH_FLOAT(__hdiv, __h2div, a / b)
#undef GPULAB_SATURATED
#undef GPULAB_THROUGH_FLOAT
#undef GPULAB_BINARY

GPULAB_HOST_DEVICE GPULAB_NARROW __hneg(GPULAB_NARROW a) { return -static_cast<float>(a); }
GPULAB_HOST_DEVICE GPULAB_NARROW __habs(GPULAB_NARROW a) { return __builtin_fabsf(a); }
GPULAB_HOST_DEVICE GPULAB_PAIR __hneg2(GPULAB_PAIR a) { return {__hneg(a.x), __hneg(a.y)}; }
GPULAB_HOST_DEVICE GPULAB_PAIR __habs2(GPULAB_PAIR a) { return {__habs(a.x), __habs(a.y)}; }
GPULAB_HOST_DEVICE bool __hisnan(GPULAB_NARROW a) { return __builtin_isnan(static_cast<float>(a)); }
GPULAB_HOST_DEVICE GPULAB_PAIR __hisnan2(GPULAB_PAIR a) { return {__hisnan(a.x), __hisnan(a.y)}; }
GPULAB_HOST_DEVICE int __hisinf(GPULAB_NARROW a) { return __builtin_isinf_sign(static_cast<float>(a)); }

#define GPULAB_COMPARISON(name, expression)                                     \
  GPULAB_HOST_DEVICE bool __h##name(GPULAB_NARROW left, GPULAB_NARROW right) {  \
    float a = left, b = right;                                                  \
    return expression;                                                          \
  }                                                                             \
  GPULAB_HOST_DEVICE GPULAB_PAIR __h##name##2(GPULAB_PAIR a, GPULAB_PAIR b) {   \
    return {__h##name(a.x, b.x), __h##name(a.y, b.y)};                          \
  }                                                                             \
  GPULAB_HOST_DEVICE unsigned __h##name##2_mask(GPULAB_PAIR a, GPULAB_PAIR b) { \
    return __h##name(a.x, b.x) * 0xffffU | __h##name(a.y, b.y) * 0xffff0000U;   \
  }                                                                             \
  GPULAB_HOST_DEVICE bool __hb##name##2(GPULAB_PAIR a, GPULAB_PAIR b) { return __h##name##2_mask(a, b) == ~0U; }
GPULAB_COMPARISON(eq, a == b)
GPULAB_COMPARISON(ne, __builtin_islessgreater(a, b))
GPULAB_COMPARISON(lt, a < b)
GPULAB_COMPARISON(le, a <= b)
GPULAB_COMPARISON(gt, a > b)
GPULAB_COMPARISON(ge, a >= b)
GPULAB_COMPARISON(equ, !__builtin_islessgreater(a, b))
GPULAB_COMPARISON(neu, a != b)
GPULAB_COMPARISON(ltu, !(a >= b))
GPULAB_COMPARISON(leu, !(a > b))
GPULAB_COMPARISON(gtu, !(a <= b))
GPULAB_COMPARISON(geu, !(a < b))
#undef GPULAB_COMPARISON

#define GPULAB_OPERATOR(Type, symbol, function)                                      \
  GPULAB_HOST_DEVICE Type operator symbol(Type a, Type b) { return function(a, b); } \
  GPULAB_HOST_DEVICE Type& operator symbol##=(Type& a, Type b) { return a = function(a, b); }
#define GPULAB_RELATION(symbol, name)                                                                   \
  GPULAB_HOST_DEVICE bool operator symbol(GPULAB_NARROW a, GPULAB_NARROW b) { return __h##name(a, b); } \
  GPULAB_HOST_DEVICE bool operator symbol(GPULAB_PAIR a, GPULAB_PAIR b) { return __hb##name##2(a, b); }
#define GPULAB_STEP(Type, symbol, function, one)                                     \
  GPULAB_HOST_DEVICE Type& operator symbol(Type& a) { return a = function(a, one); } \
  GPULAB_HOST_DEVICE Type operator symbol(Type& a, int) {                            \
    Type old = a;                                                                    \
    a = function(old, one);                                                          \
    return old;                                                                      \
  }
GPULAB_OPERATOR(GPULAB_NARROW, +, __hadd)
GPULAB_OPERATOR(GPULAB_NARROW, -, __hsub)
GPULAB_OPERATOR(GPULAB_NARROW, *, __hmul)
GPULAB_OPERATOR(GPULAB_NARROW, /, __hdiv)
GPULAB_OPERATOR(GPULAB_PAIR, +, __hadd2)
GPULAB_OPERATOR(GPULAB_PAIR, -, __hsub2)
GPULAB_OPERATOR(GPULAB_PAIR, *, __hmul2)
GPULAB_OPERATOR(GPULAB_PAIR, /, __h2div)
GPULAB_RELATION(==, eq)
GPULAB_RELATION(!=, neu)
GPULAB_RELATION(<, lt)
GPULAB_RELATION(<=, le)
GPULAB_RELATION(>, gt)
GPULAB_RELATION(>=, ge)
GPULAB_STEP(GPULAB_NARROW, ++, __hadd, GPULAB_NARROW(1))
GPULAB_STEP(GPULAB_NARROW, --, __hsub, GPULAB_NARROW(1))
GPULAB_STEP(GPULAB_PAIR, ++, __hadd2, GPULAB_PAIR(1, 1))
GPULAB_STEP(GPULAB_PAIR, --, __hsub2, GPULAB_PAIR(1, 1))
GPULAB_HOST_DEVICE GPULAB_NARROW operator+(GPULAB_NARROW a) { return a; }
GPULAB_HOST_DEVICE GPULAB_NARROW operator-(GPULAB_NARROW a) { return __hneg(a); }
GPULAB_HOST_DEVICE GPULAB_PAIR operator+(GPULAB_PAIR a) { return a; }
GPULAB_HOST_DEVICE GPULAB_PAIR operator-(GPULAB_PAIR a) { return __hneg2(a); }
#undef GPULAB_STEP
#undef GPULAB_RELATION
#undef GPULAB_OPERATOR

#ifdef __CUDA__

#define GPULAB_FUSED(name, pairName, opcode)                                                          \
  GPULAB_DEVICE GPULAB_NARROW name(GPULAB_NARROW a, GPULAB_NARROW b, GPULAB_NARROW c) {               \
    asm(opcode "." GPULAB_PTX " %0, %1, %2, %3;" : "=h"(a.__x) : "h"(a.__x), "h"(b.__x), "h"(c.__x)); \
    return a;                                                                                         \
  }                                                                                                   \
  GPULAB_DEVICE GPULAB_PAIR pairName(GPULAB_PAIR a, GPULAB_PAIR b, GPULAB_PAIR c) {                   \
    unsigned bits;                                                                                    \
    asm(opcode "." GPULAB_PTX "x2 %0, %1, %2, %3;"                                                    \
        : "=r"(bits)                                                                                  \
        : "r"(GPULAB_BITS(a)), "r"(GPULAB_BITS(b)), "r"(GPULAB_BITS(c)));                             \
    return __builtin_bit_cast(GPULAB_PAIR, bits);                                                     \
  }
GPULAB_FUSED(__hfma, __hfma2, "fma.rn")
GPULAB_FUSED(__hfma_sat, __hfma2_sat, "fma.rn.sat")
GPULAB_FUSED(__hfma_relu, __hfma2_relu, "fma.rn.relu")
#undef GPULAB_FUSED

// Each pair is a complex number.
GPULAB_DEVICE GPULAB_PAIR __hcmadd(GPULAB_PAIR a, GPULAB_PAIR b, GPULAB_PAIR c) {
  return {__hfma(-a.y, b.y, __hfma(a.x, b.x, c.x)), __hfma(a.y, b.x, __hfma(a.x, b.y, c.y))};
}

#define GPULAB_FUNCTION(name, function)                                        \
  GPULAB_DEVICE GPULAB_NARROW h##name(GPULAB_NARROW a) { return function(a); } \
  GPULAB_DEVICE GPULAB_PAIR h2##name(GPULAB_PAIR a) { return {function(a.x), function(a.y)}; }
GPULAB_FUNCTION(sqrt, __nv_sqrtf)
GPULAB_FUNCTION(rsqrt, __nv_rsqrtf)
GPULAB_FUNCTION(rcp, __nv_frcp_rn)
GPULAB_FUNCTION(exp, __nv_expf)
GPULAB_FUNCTION(exp2, __nv_exp2f)
GPULAB_FUNCTION(exp10, __nv_exp10f)
GPULAB_FUNCTION(log, __nv_logf)
GPULAB_FUNCTION(log2, __nv_log2f)
GPULAB_FUNCTION(log10, __nv_log10f)
GPULAB_FUNCTION(sin, __nv_sinf)
GPULAB_FUNCTION(cos, __nv_cosf)
GPULAB_FUNCTION(tanh, __nv_tanhf)
GPULAB_FUNCTION(ceil, __nv_ceilf)
GPULAB_FUNCTION(floor, __nv_floorf)
GPULAB_FUNCTION(trunc, __nv_truncf)
GPULAB_FUNCTION(rint, __builtin_rintf)
#undef GPULAB_FUNCTION

GPULAB_DEVICE GPULAB_NARROW atomicAdd(GPULAB_NARROW* address, GPULAB_NARROW value) {
  asm volatile("atom.add.noftz." GPULAB_PTX " %0, [%1], %2;"
               : "=h"(value.__x)
               : "l"(address), "h"(value.__x)
               : "memory");
  return value;
}

GPULAB_DEVICE GPULAB_PAIR atomicAdd(GPULAB_PAIR* address, GPULAB_PAIR value) {
  unsigned old;
  asm volatile("atom.add.noftz." GPULAB_PTX "x2 %0, [%1], %2;"
               : "=r"(old)
               : "l"(address), "r"(GPULAB_BITS(value))
               : "memory");
  return __builtin_bit_cast(GPULAB_PAIR, old);
}

#endif

#undef GPULAB_BITS
