#include "arithmetic/special_functions.h"

#include <cmath>

namespace gpulab::sim {
namespace {

// Long double is wider than double on x86-64 and on arm64 Linux, which covers the rounding errors here.
using Wide = long double;
constexpr Wide pi = 3.14159265358979323846264338327950288L;
constexpr Wide rootPi = 1.77245385090551602729816748334114518L;
constexpr Wide rootTwo = 1.41421356237309504880168872420969808L;

// The C library's time grows with the order, and an inactive lane may hold any number. So the order is limited.
constexpr int highestBesselOrder = 1 << 16;

// Newton's method on the logarithm of erfc, which is concave, so it converges from anywhere. For 0 < x <= 1.
Wide solveErfc(Wide x) {
  Wide root = std::sqrt(-std::log(x));
  for (int step = 0; step < 7; step++) {
    Wide value = std::erfc(root);
    root += std::log(value / x) * value * std::exp(root * root) * rootPi / 2;
  }
  return root;
}

// For |x| <= 1/2, where going through erfc would lose the low bits.
Wide solveErf(Wide x) {
  Wide root = x * rootPi / 2;
  for (int step = 0; step < 5 && x != 0; step++) root -= (std::erf(root) - x) * std::exp(root * root) * rootPi / 2;
  return root;
}

Wide wideInverseErfc(Wide x) {
  if (!(x >= 0 && x <= 2)) return NAN;
  if (x == 0 || x == 2) return x == 0 ? INFINITY : -INFINITY;
  if (x < 0.5) return solveErfc(x);
  return x > 1.5 ? -solveErfc(2 - x) : solveErf(1 - x);
}

// The power series, whose terms are all positive. It overflows a double beyond 714.
double modifiedBessel(int order, double x) {
  if (!(std::abs(x) < 720)) return (order == 0 ? std::abs(x) : x) * HUGE_VAL;
  Wide half = static_cast<Wide>(x) / 2;
  Wide term = order == 0 ? 1 : half;
  Wide sum = term;
  for (int k = 1; std::abs(term) > std::abs(sum) * 0x1p-64L; k++) {
    term *= half * half / (k * (k + order));
    sum += term;
  }
  return static_cast<double>(sum);
}

}  // namespace

double sinPi(double x) {
  double reduced = std::remainder(x, 2);
  if (std::abs(reduced) > 0.5) reduced = std::copysign(1, reduced) - reduced;
  return reduced == 0 ? std::copysign(0, x) : static_cast<double>(std::sin(pi * reduced));
}

double cosPi(double x) { return static_cast<double>(std::sin(pi * (0.5L - std::abs(std::remainder(x, 2))))); }

double inverseErf(double x) {
  if (std::abs(x) <= 0.5) return static_cast<double>(solveErf(x));
  return std::copysign(static_cast<double>(wideInverseErfc(1 - std::abs(x))), x);
}

double inverseErfc(double x) { return static_cast<double>(wideInverseErfc(x)); }

double scaledErfc(double x) {
  if (x < -27) return HUGE_VAL;
  if (x < 27) {
    double square = x * x;
    return static_cast<double>(std::exp(Wide{square}) * (1 + Wide{std::fma(x, x, -square)}) * std::erfc(Wide{x}));
  }
  // The asymptotic series.
  Wide sum = 1;
  for (int k = 8; k > 0; k--) sum = 1 - sum * (2 * k - 1) / (2 * Wide{x} * x);
  return static_cast<double>(sum / (x * rootPi));
}

double normalCdf(double x) { return static_cast<double>(std::erfc(-x / rootTwo) / 2); }

double inverseNormalCdf(double x) { return static_cast<double>(0 - rootTwo * wideInverseErfc(2 * Wide{x})); }

// This uses lgamma_r, because lgamma writes a global variable and so is not thread-safe.
double logGamma(double x) {
  int sign = 0;
  return lgamma_r(x, &sign);
}

double besselI0(double x) { return modifiedBessel(0, x); }

double besselI1(double x) { return modifiedBessel(1, x); }

double besselJ(int order, double x) { return order < 0 || order > highestBesselOrder ? NAN : jn(order, x); }

double besselY(int order, double x) { return order < 0 || order > highestBesselOrder ? NAN : yn(order, x); }

}  // namespace gpulab::sim
