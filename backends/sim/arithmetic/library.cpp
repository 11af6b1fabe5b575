// libdevice. Each function is either an alias of an instruction, or is computed in double precision and then rounded.
// That is closer to the true value than the GPU's own routine, and so within its documented error.
#include <climits>
#include <string>

#include "arithmetic/approximate.h"
#include "arithmetic/lanewise.h"
#include "arithmetic/random_words.h"
#include "arithmetic/special_functions.h"

namespace gpulab::sim {
namespace {

using std::int32_t;
using std::int64_t;
using std::string_view;
using std::uint32_t;
using std::uint64_t;

struct Alias {
  string_view function;
  string_view opcode;
};

constexpr Alias aliases[] = {{"abs", "abs.s32"},
                             {"llabs", "abs.s64"},
                             {"min", "min.s32"},
                             {"max", "max.s32"},
                             {"umin", "min.u32"},
                             {"umax", "max.u32"},
                             {"llmin", "min.s64"},
                             {"llmax", "max.s64"},
                             {"ullmin", "min.u64"},
                             {"ullmax", "max.u64"},
                             {"mul24", "mul24.lo.s32"},
                             {"umul24", "mul24.lo.u32"},
                             {"mulhi", "mul.hi.s32"},
                             {"umulhi", "mul.hi.u32"},
                             {"mul64hi", "mul.hi.s64"},
                             {"umul64hi", "mul.hi.u64"},
                             {"sad", "sad.s32"},
                             {"usad", "sad.u32"},
                             {"brev", "brev.b32"},
                             {"brevll", "brev.b64"},
                             {"clz", "clz.b32"},
                             {"clzll", "clz.b64"},
                             {"popc", "popc.b32"},
                             {"popcll", "popc.b64"},
                             {"fabsf", "abs.f32"},
                             {"fabs", "abs.f64"},
                             {"fminf", "min.f32"},
                             {"fmin", "min.f64"},
                             {"fmaxf", "max.f32"},
                             {"fmax", "max.f64"},
                             {"fmaf", "fma.rn.f32"},
                             {"fma", "fma.rn.f64"},
                             {"sqrtf", "sqrt.rn.f32"},
                             {"sqrt", "sqrt.rn.f64"},
                             {"floorf", "cvt.rmi.f32.f32"},
                             {"floor", "cvt.rmi.f64.f64"},
                             {"ceilf", "cvt.rpi.f32.f32"},
                             {"ceil", "cvt.rpi.f64.f64"},
                             {"truncf", "cvt.rzi.f32.f32"},
                             {"trunc", "cvt.rzi.f64.f64"},
                             {"rintf", "cvt.rni.f32.f32"},
                             {"rint", "cvt.rni.f64.f64"},
                             {"nearbyintf", "cvt.rni.f32.f32"},
                             {"nearbyint", "cvt.rni.f64.f64"},
                             {"llrintf", "cvt.rni.s64.f32"},
                             {"llrint", "cvt.rni.s64.f64"},
                             {"saturatef", "cvt.sat.f32.f32"},
                             {"isnanf", "testp.notanumber.f32"},
                             {"isnand", "testp.notanumber.f64"},
                             {"isinff", "testp.infinite.f32"},
                             {"isinfd", "testp.infinite.f64"},
                             {"finitef", "testp.finite.f32"},
                             {"isfinited", "testp.finite.f64"},
                             {"rsqrtf", "rsqrt.approx.f32"},
                             {"fast_sinf", "sin.approx.f32"},
                             {"fast_cosf", "cos.approx.f32"},
                             {"fast_log2f", "lg2.approx.f32"},
                             {"fast_fdividef", "div.approx.f32"}};

// These take a suffix, _rn, _rz, _rd or _ru, that replaces the question mark.
constexpr Alias roundedAliases[] = {{"fadd", "add.r?.f32"},
                                    {"fsub", "sub.r?.f32"},
                                    {"fmul", "mul.r?.f32"},
                                    {"fdiv", "div.r?.f32"},
                                    {"frcp", "rcp.r?.f32"},
                                    {"fsqrt", "sqrt.r?.f32"},
                                    {"fmaf", "fma.r?.f32"},
                                    {"fmaf_ieee", "fma.r?.f32"},
                                    {"dadd", "add.r?.f64"},
                                    {"dsub", "sub.r?.f64"},
                                    {"dmul", "mul.r?.f64"},
                                    {"ddiv", "div.r?.f64"},
                                    {"drcp", "rcp.r?.f64"},
                                    {"dsqrt", "sqrt.r?.f64"},
                                    {"fma", "fma.r?.f64"},
                                    {"double2float", "cvt.r?.f32.f64"},
                                    {"float2int", "cvt.r?i.s32.f32"},
                                    {"float2uint", "cvt.r?i.u32.f32"},
                                    {"float2ll", "cvt.r?i.s64.f32"},
                                    {"float2ull", "cvt.r?i.u64.f32"},
                                    {"double2int", "cvt.r?i.s32.f64"},
                                    {"double2uint", "cvt.r?i.u32.f64"},
                                    {"double2ll", "cvt.r?i.s64.f64"},
                                    {"double2ull", "cvt.r?i.u64.f64"},
                                    {"int2float", "cvt.r?.f32.s32"},
                                    {"uint2float", "cvt.r?.f32.u32"},
                                    {"ll2float", "cvt.r?.f32.s64"},
                                    {"ull2float", "cvt.r?.f32.u64"},
                                    {"int2double", "cvt.r?.f64.s32"},
                                    {"uint2double", "cvt.r?.f64.u32"},
                                    {"ll2double", "cvt.r?.f64.s64"},
                                    {"ull2double", "cvt.r?.f64.u64"}};

MaybeOperation findAlias(string_view name) {
  const auto operationFor = [](const Alias& alias, string_view opcode) {
    MaybeOperation operation = findInstruction(opcode);
    if (operation) operation->instruction = alias.opcode;
    return operation;
  };
  for (const Alias& alias : aliases) {
    if (alias.function == name) return operationFor(alias, alias.opcode);
  }
  std::size_t mode = string_view("nzdu").find(name.back());
  if (mode == string_view::npos || !name.substr(0, name.size() - 1).ends_with("_r")) return std::nullopt;
  for (const Alias& alias : roundedAliases) {
    if (alias.function != name.substr(0, name.size() - 3)) continue;
    std::string opcode(alias.opcode);
    opcode[opcode.find('?')] = "nzmp"[mode];
    return operationFor(alias, opcode);
  }
  return std::nullopt;
}

// `flops` is roughly what a polynomial routine in single precision takes.
template <class Signature>
struct RealFunction {
  string_view name;
  Signature* function;
  int flops;
};

double positiveDifference(double a, double b) { return a <= b ? 0 : a - b; }

// In a wider type, so that no step overflows.
long double length(long double a, long double b, long double c = 0, long double d = 0) {
  return std::hypot(std::hypot(a, b), std::hypot(c, d));
}

constexpr RealFunction<double(double)> unaryFunctions[] = {
    {"sin", ::sin, 16},
    {"cos", ::cos, 16},
    {"tan", ::tan, 22},
    {"sinpi", sinPi, 14},
    {"cospi", cosPi, 14},
    {"asin", ::asin, 20},
    {"acos", ::acos, 20},
    {"atan", ::atan, 20},
    {"sinh", ::sinh, 18},
    {"cosh", ::cosh, 12},
    {"tanh", ::tanh, 14},
    {"asinh", ::asinh, 32},
    {"acosh", ::acosh, 32},
    {"atanh", ::atanh, 28},
    {"exp", ::exp, 10},
    {"exp2", ::exp2, 4},
    {"exp10", [](double x) { return std::pow(10, x); }, 10},
    {"expm1", ::expm1, 20},
    {"log", ::log, 22},
    {"log2", ::log2, 24},
    {"log10", ::log10, 24},
    {"log1p", ::log1p, 24},
    {"logb", ::logb, 0},
    {"round", ::round, 1},
    {"cbrt", [](double x) { return static_cast<double>(std::cbrt(static_cast<long double>(x))); }, 10},
    {"rcbrt", [](double x) { return static_cast<double>(1 / std::cbrt(static_cast<long double>(x))); }, 10},
    {"rsqrt", [](double x) { return 1 / std::sqrt(x); }, 4},
    {"erf", ::erf, 18},
    {"erfc", ::erfc, 44},
    {"erfinv", inverseErf, 24},
    {"erfcinv", inverseErfc, 28},
    {"erfcx", scaledErfc, 40},
    {"normcdf", normalCdf, 50},
    {"normcdfinv", inverseNormalCdf, 30},
    {"lgamma", logGamma, 50},
    {"tgamma", ::tgamma, 60},
    {"j0", ::j0, 40},
    {"j1", ::j1, 40},
    {"y0", ::y0, 60},
    {"y1", ::y1, 60},
    {"cyl_bessel_i0", besselI0, 30},
    {"cyl_bessel_i1", besselI1, 30}};

constexpr RealFunction<double(double, double)> binaryFunctions[] = {
    {"pow", ::pow, 60},
    {"atan2", ::atan2, 26},
    {"hypot", ::hypot, 8},
    {"rhypot", [](double a, double b) -> double { return 1 / length(a, b); }, 8},
    {"fmod", ::fmod, 8},
    {"remainder", ::remainder, 10},
    {"fdim", positiveDifference, 1}};

constexpr RealFunction<double(double, double, double)> ternaryFunctions[] = {
    {"norm3d", [](double a, double b, double c) -> double { return length(a, b, c); }, 12},
    {"rnorm3d", [](double a, double b, double c) -> double { return 1 / length(a, b, c); }, 12}};

constexpr RealFunction<double(double, double, double, double)> quaternaryFunctions[] = {
    {"norm4d", [](double a, double b, double c, double d) -> double { return length(a, b, c, d); }, 16},
    {"rnorm4d", [](double a, double b, double c, double d) -> double { return 1 / length(a, b, c, d); }, 16}};

constexpr RealFunction<double(double, int)> scalingFunctions[] = {
    {"ldexp", ::ldexp, 2}, {"scalbn", ::scalbn, 2}, {"powi", [](double x, int n) { return std::pow(x, n); }, 8}};

constexpr RealFunction<double(int, double)> besselFunctions[] = {{"jn", besselJ, 100}, {"yn", besselY, 140}};

template <class Value>
using InSingle = std::conditional_t<std::is_same_v<Value, double>, float, Value>;

// In the C library, pow(1, NaN) is NaN if the NaN is signalling. The GPU treats signalling NaNs like quiet ones.
double withoutSignal(double value) { return std::isnan(value) ? quieted(value) : value; }
int withoutSignal(int value) { return value; }

// A name in a table is that of the double function. The same name with the suffix f is the float function.
template <const auto& Table, class... Parameters>
MaybeOperation findInTable(string_view name, double (* /*signature*/)(Parameters...)) {
  for (int row = 0; row < static_cast<int>(std::size(Table)); row++) {
    if (!name.starts_with(Table[row].name)) continue;
    string_view suffix = name.substr(Table[row].name.size());
    if (suffix.empty()) {
      auto inDouble = [](int index, Parameters... values) {
        return canonical(Table[index].function(withoutSignal(values)...), values...);
      };
      return costing(lanewise(row, inDouble), Unit::fp64, 2 * Table[row].flops);
    }
    if (suffix == "f") {
      auto inSingle = [](int index, InSingle<Parameters>... values) {
        return canonical(static_cast<float>(Table[index].function(values...)));
      };
      return costing(lanewise(row, inSingle), Unit::fp32, Table[row].flops);
    }
  }
  return std::nullopt;
}

template <const auto&... Tables>
MaybeOperation findInTables(string_view name) {
  MaybeOperation operation;
  static_cast<void>(((operation = findInTable<Tables>(name, Tables[0].function)) || ...));
  return operation;
}

template <auto fast, double (*exact)(double)>
MaybeOperation vectorized() {
  return lanewiseUnlessNan<float>(
      [](float x) { return static_cast<float>(fast(x)); },
      [](float x) { return canonical(static_cast<float>(std::isnan(fast(x)) ? exact(double{x}) : fast(x))); });
}

// Faster forms of the common functions in single precision.
MaybeOperation findVectorizedFunction(string_view name) {
  if (name == "expf") return vectorized<elementary::exp, ::exp>();
  if (name == "exp2f") return vectorized<elementary::exp2, ::exp2>();
  if (name == "logf") return vectorized<elementary::log, ::log>();
  if (name == "log2f") return vectorized<elementary::log2, ::log2>();
  if (name == "sinf") return vectorized<elementary::sin, ::sin>();
  if (name == "cosf") return vectorized<elementary::cos, ::cos>();
  if (name == "tanhf") return vectorized<elementary::tanh, ::tanh>();
  if (name != "powf") return std::nullopt;
  return lanewiseUnlessNan<float>(
      [](float x, float y) { return static_cast<float>(elementary::pow(x, y)); },
      [](float x, float y) {
        const double fast = elementary::pow(x, y);
        return canonical(static_cast<float>(std::isnan(fast) ? std::pow(double{x}, double{y}) : fast));
      });
}

MaybeOperation findRealFunction(string_view name) {
  MaybeOperation operation = findInTables<unaryFunctions, binaryFunctions, ternaryFunctions, quaternaryFunctions,
                                          scalingFunctions, besselFunctions>(name);
  const MaybeOperation faster = findVectorizedFunction(name);
  return operation && faster ? costing(faster, operation->unit, operation->flopsPerLane) : operation;
}

// Built from the special function unit's instructions, as CUDA's documentation says they are.
MaybeOperation findFastFunction(string_view name) {
  static constexpr auto log2OfE = static_cast<float>(M_LOG2E);
  static constexpr auto log2OfTen = static_cast<float>(M_LN10 / M_LN2);
  static constexpr auto logOfTwo = static_cast<float>(M_LN2);
  static constexpr auto log10OfTwo = static_cast<float>(M_LN2 / M_LN10);
  auto onSfu = [](int instructions, auto function) { return costing(lanewise(function), Unit::sfu, instructions); };
  if (name == "fast_expf") return onSfu(1, [](float x) { return canonical(approximateExp2(x * log2OfE)); });
  if (name == "fast_exp10f") return onSfu(1, [](float x) { return canonical(approximateExp2(x * log2OfTen)); });
  if (name == "fast_logf") return onSfu(1, [](float x) { return canonical(approximateLog2(x) * logOfTwo); });
  if (name == "fast_log10f") return onSfu(1, [](float x) { return canonical(approximateLog2(x) * log10OfTwo); });
  if (name == "fast_powf")
    return onSfu(2, [](float x, float y) { return canonical(approximateExp2(y * approximateLog2(x))); });
  if (name == "fast_tanf") {
    return onSfu(3, [](float x) { return canonical(approximateQuotient(approximateSine(x), approximateCosine(x))); });
  }
  return std::nullopt;
}

int64_t roundToInteger(double x) {
  if (std::abs(x) < 0x1p63) return std::llround(x);
  return x > 0 ? INT64_MAX : INT64_MIN;
}

int32_t exponentOf(double x) { return x == 0 || std::isnan(x) ? INT_MIN : std::isinf(x) ? INT_MAX : std::ilogb(x); }

// Functions that work on a number's representation.
MaybeOperation findRepresentationFunction(string_view name) {
  if (name == "float_as_int" || name == "float_as_uint")
    return lanewise([](float x) { return std::bit_cast<uint32_t>(x); });
  if (name == "int_as_float" || name == "uint_as_float")
    return lanewise([](uint32_t x) { return std::bit_cast<float>(x); });
  if (name == "double_as_longlong") return lanewise([](double x) { return std::bit_cast<uint64_t>(x); });
  if (name == "longlong_as_double") return lanewise([](uint64_t x) { return std::bit_cast<double>(x); });
  if (name == "double2loint") return lanewise([](double x) -> uint32_t { return std::bit_cast<uint64_t>(x); });
  if (name == "double2hiint") return lanewise([](double x) -> uint32_t { return std::bit_cast<uint64_t>(x) >> 32; });
  if (name == "hiloint2double") {
    return lanewise([](uint32_t high, uint32_t low) { return std::bit_cast<double>(uint64_t{high} << 32 | low); });
  }
  if (name == "signbitf") return lanewise([](float x) { return std::bit_cast<uint32_t>(x) >> 31; });
  if (name == "signbitd") return lanewise([](double x) -> uint32_t { return std::bit_cast<uint64_t>(x) >> 63; });
  if (name == "copysignf") return lanewise([](float x, float sign) { return std::copysign(x, sign); });
  if (name == "copysign") return lanewise([](double x, double sign) { return std::copysign(x, sign); });
  if (name == "nextafterf") return lanewise([](float x, float y) { return canonical(std::nextafter(x, y)); });
  if (name == "nextafter") return lanewise([](double x, double y) { return canonical(std::nextafter(x, y), y, x); });
  if (name == "ilogbf") return lanewise([](float x) { return exponentOf(x); });
  if (name == "ilogb") return lanewise([](double x) { return exponentOf(x); });
  if (name == "llroundf") return lanewise([](float x) { return roundToInteger(x); });
  if (name == "llround") return lanewise([](double x) { return roundToInteger(x); });
  if (name == "frsqrt_rn") return findRealFunction("rsqrtf");
  // Not in libdevice: our headers build frexp and remquo from these.
  if (name == "frexp_exponent")
    return lanewise([](double x) { return x != 0 && std::isfinite(x) ? std::ilogb(x) + 1 : 0; });
  if (name == "remquo_quotient") {
    return lanewise([](double x, double y) {
      int quotient = 0;
      std::remquo(x, y, &quotient);
      return quotient % 8;
    });
  }
  return std::nullopt;
}

template <class Int>
MaybeOperation average(int roundsUp) {
  return lanewise(roundsUp, [](int carry, Int a, Int b) { return static_cast<Int>((int64_t{a} + b + carry) >> 1); });
}

MaybeOperation findIntegerFunction(string_view name) {
  if (name == "hadd" || name == "rhadd") return average<int32_t>(name == "rhadd");
  if (name == "uhadd" || name == "urhadd") return average<uint32_t>(name == "urhadd");
  if (name == "ffs") return lanewise([](uint32_t x) { return x == 0 ? 0 : std::countr_zero(x) + 1; });
  if (name == "ffsll") return lanewise([](uint64_t x) { return x == 0 ? 0 : std::countr_zero(x) + 1; });
  if (name != "byte_perm") return std::nullopt;
  // Unlike prmt, it ignores the top bit of each nibble.
  return lanewise([](uint32_t low, uint32_t high, uint32_t selector) {
    uint32_t result = 0;
    for (int place = 0; place < 4; place++) {
      result |= static_cast<uint32_t>((uint64_t{high} << 32 | low) >> (selector >> (4 * place) & 7) * 8 & 0xff)
                << (8 * place);
    }
    return result;
  });
}

}  // namespace

std::optional<Operation> findLibraryFunction(std::string_view name) {
  if (name == "gpulabSimRandomWord")
    return lanewise([](uint64_t seed, uint64_t sequence, uint64_t position) {
      return randomWords(seed, sequence, position)[position % 4];
    });
  constexpr string_view prefix = "__nv_";
  if (!name.starts_with(prefix) || name == prefix) return std::nullopt;
  name.remove_prefix(prefix.size());
  for (auto find : {findAlias, findRealFunction, findFastFunction, findRepresentationFunction, findIntegerFunction}) {
    if (MaybeOperation operation = find(name)) return operation;
  }
  return std::nullopt;
}

}  // namespace gpulab::sim
