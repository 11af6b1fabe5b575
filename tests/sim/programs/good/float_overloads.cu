// expect: clean
// The C++ overloads for float, with and without `std::`, give what the functions with an f at the end do.
#include <cassert>
#include <cmath>
#include <cstdio>

#define SAME(name, ...) \
  assert(name(__VA_ARGS__) == name##f(__VA_ARGS__) && std::name(__VA_ARGS__) == name##f(__VA_ARGS__))

__global__ void compare(float x, float y) {
  SAME(acosh, y);
  SAME(asinh, x);
  SAME(atanh, x);
  SAME(cbrt, x);
  SAME(erf, x);
  SAME(erfc, x);
  SAME(exp2, x);
  SAME(expm1, x);
  SAME(ilogb, x);
  SAME(lgamma, x);
  SAME(llrint, x);
  SAME(llround, x);
  SAME(log1p, x);
  SAME(log2, x);
  SAME(logb, x);
  SAME(lrint, x);
  SAME(lround, x);
  SAME(nearbyint, x);
  SAME(rint, x);
  SAME(round, x);
  SAME(tgamma, x);
  SAME(trunc, x);
  SAME(copysign, x, y);
  SAME(fdim, x, y);
  SAME(fmax, x, y);
  SAME(fmin, x, y);
  SAME(hypot, x, y);
  SAME(nextafter, x, y);
  SAME(remainder, x, y);
  SAME(fma, x, y, x);
  SAME(scalbn, x, 3);
  SAME(scalbln, x, 3L);
}

int main() {
  compare<<<1, 1>>>(0.7F, 2.3F);
  if (cudaDeviceSynchronize() == cudaSuccess) std::puts("ok");
}
