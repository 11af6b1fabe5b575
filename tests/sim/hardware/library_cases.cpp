// The error bounds are those of the CUDA programming guide's tables, plus one ulp for the simulator's own result.
#include <cmath>

#include "cases.h"

namespace gpulab::hardware {
namespace {

class FunctionCatalogue {
 public:
  // `operands` lists the result and then the parameters.
  void add(const std::string& pattern, const Types& operands, Tolerance tolerance = {}) {
    for (const std::string& name : expand("__nv_" + pattern)) {
      cases.push_back({name, {operands[0]}, {operands.begin() + 1, operands.end()}, tolerance});
    }
  }

  // Adds the float and the double version, where T stands for that type.
  void addReal(const std::string& pattern, const Types& operands, Tolerance single = {}, Tolerance twice = {}) {
    add(pattern + "f", withReal(operands, "f32"), single);
    add(pattern, withReal(operands, "f64"), twice);
  }

  std::vector<Case> cases;

 private:
  static Types withReal(Types types, const std::string& real) {
    for (std::string& type : types) {
      if (type == "T") type = real;
    }
    return types;
  }
};

constexpr Tolerance documented(double ulps, double absolute = 0) { return {ulps + 1, absolute}; }

// Exact for every number, but which NaN comes back depends on how libdevice's routine happens to be written.
constexpr Tolerance anyNan{.ulps = 0.25};

void addExact(FunctionCatalogue& all) {
  all.addReal("{fabs,sqrt,floor,ceil,trunc,rint,nearbyint}", unary);
  all.addReal("{fmin,fmax,copysign}", binary);
  all.addReal("fma", {"T", "T", "T", "T"});
  all.addReal("{round,logb}", unary, anyNan, anyNan);
  all.addReal("{fmod,remainder,fdim,nextafter}", binary, anyNan, anyNan);
  all.addReal("{ldexp,scalbn}", {"T", "T", "count"}, anyNan, anyNan);
  all.addReal("{llrint,llround}", {"s64", "T"});
  all.addReal("ilogb", {"s32", "T"});
  all.add("{saturatef,frsqrt_rn}", {"f32", "f32"});
  all.add("{isnanf,isinff,finitef,signbitf,float_as_int,float_as_uint}", {"s32", "f32"});
  all.add("{isnand,isinfd,isfinited,double2hiint,double2loint}", {"s32", "f64"});
  all.add("signbitd", {"s32", "f64"});
  all.add("{int,uint}_as_float", {"f32", "s32"});
  all.add("double_as_longlong", {"s64", "f64"});
  all.add("longlong_as_double", {"f64", "s64"});
  all.add("hiloint2double", {"f64", "s32", "s32"});
}

// Each is another name for an instruction that is compared in every rounding mode, so one or two modes suffice.
void addRounded(FunctionCatalogue& all) {
  all.add("{fadd_rd,fadd_ru,fsub_rz,fmul_rn,fdiv_ru}", {"f32", "f32", "f32"});
  all.add("{dadd_rd,dsub_ru,dmul_rz,ddiv_rn}", {"f64", "f64", "f64"});
  all.add("{frcp,fsqrt}_{rn,ru}", {"f32", "f32"});
  all.add("{drcp,dsqrt}_{rn,rd}", {"f64", "f64"});
  all.add("{fmaf_rz,fmaf_ieee_ru}", {"f32", "f32", "f32", "f32"});
  all.add("fma_rd", {"f64", "f64", "f64", "f64"});
  all.add("double2float_r{n,z,d,u}", {"f32", "f64"});
  all.add("float2{int,uint}_r{n,d}", {"s32", "f32"});
  all.add("float2{ll,ull}_r{z,u}", {"s64", "f32"});
  all.add("double2{int,uint}_r{n,u}", {"s32", "f64"});
  all.add("double2{ll,ull}_r{z,d}", {"s64", "f64"});
  all.add("{int,uint}2float_r{z,u}", {"f32", "s32"});
  all.add("{ll,ull}2float_r{n,d}", {"f32", "s64"});
  all.add("{int,uint}2double_rn", {"f64", "s32"});
  all.add("{ll,ull}2double_r{z,u}", {"f64", "s64"});
}

void addIntegerFunctions(FunctionCatalogue& all) {
  all.add("{abs,brev,clz,popc,ffs}", {"s32", "s32"});
  all.add("{clz,popc,ffs}ll", {"s32", "s64"});
  all.add("{llabs,brevll}", {"s64", "s64"});
  all.add("{,u}{min,max,mul24,mulhi,hadd,rhadd}", {"s32", "s32", "s32"});
  all.add("{,u}{llmin,llmax,mul64hi}", {"s64", "s64", "s64"});
  all.add("{sad,usad,byte_perm}", {"s32", "s32", "s32", "s32"});
}

void addTranscendental(FunctionCatalogue& all) {
  all.addReal("{sin,cos,sinpi,cospi,asin,acos,atan,cosh,tanh,erf}", unary, documented(2), documented(2));
  all.addReal("{exp,exp2,exp10,rsqrt}", unary, documented(2), documented(1));
  all.addReal("{expm1,log,log2,log1p,cbrt,rcbrt}", unary, documented(1), documented(1));
  all.addReal("log10", unary, documented(2), documented(1));
  all.addReal("{tan,sinh,asinh,acosh,atanh}", unary, documented(4), documented(3));
  all.addReal("{erfc,erfcx,erfinv,erfcinv}", unary, documented(4), documented(6));
  all.addReal("{normcdf,normcdfinv}", unary, documented(5), documented(8));
  all.addReal("tgamma", unary, documented(5), documented(10));
  auto awayFromItsZeros = [](double x) { return x > -2.264 || x < -23; };
  all.addReal("lgamma", unary, {.ulps = 7, .covers = awayFromItsZeros}, {.ulps = 5, .covers = awayFromItsZeros});
  all.addReal("cyl_bessel_i{0,1}", unary, documented(6), documented(6));
  all.addReal("{j,y}{0,1}", unary, documented(9, 2.2e-6), documented(7, 5e-12));
  // CUDA bounds only the absolute error, which yn's huge values near zero cannot meet. There the GPU's jn gives NaN.
  auto awayFromZero = [](double x) { return std::abs(x) > 1e-12; };
  all.addReal("{jn,yn}", {"T", "lane", "T"}, {80, 2.2e-6, awayFromZero}, {80, 5e-12, awayFromZero});
  all.addReal("pow", binary, documented(4), documented(2));
  all.addReal("{atan2,hypot,rhypot}", binary, documented(3), documented(2));
  all.addReal("{norm3d,rnorm3d}", {"T", "T", "T", "T"}, documented(3), documented(2));
  all.addReal("{norm4d,rnorm4d}", {"T", "T", "T", "T", "T"}, documented(3), documented(2));
  // CUDA gives no bound. It multiplies repeatedly, so the error grows with the power.
  all.addReal("powi", {"T", "T", "lane"}, {.ulps = 32}, {.ulps = 32});
}

// The simulator builds these from the same steps as the GPU, so it stays within the error of the last step, even where
// the documented error of the whole is larger.
void addFast(FunctionCatalogue& all) {
  all.add("fast_{sin,cos}f", {"f32", "f32"}, {.absolute = 0x1p-21});
  all.add("fast_tanf", {"f32", "f32"},
          {.ulps = 64, .absolute = 0x1p-20, .covers = [](double x) { return std::abs(x) < 1.5; }});
  all.add("fast_exp{,10}f", {"f32", "f32"}, {.ulps = 2});
  all.add("fast_log{,2,10}f", {"f32", "f32"}, {.ulps = 3, .absolute = 0x1p-22});
  all.add("fast_powf", {"f32", "f32", "f32"},
          {.ulps = 256, .covers = [](double power) { return std::abs(power) < 16; }});
  all.add("fast_fdividef", {"f32", "f32", "f32"}, {.ulps = 2});
}

}  // namespace

std::vector<Case> libraryCases() {
  FunctionCatalogue all;
  for (auto add : {addExact, addRounded, addIntegerFunctions, addTranscendental, addFast}) add(all);
  return all.cases;
}

}  // namespace gpulab::hardware
