// expect: clean
// Math functions that store through a pointer, the overloads of min and max, complex numbers and named constants.
#include <cuComplex.h>
#include <math_constants.h>

#include <cassert>
#include <cmath>
#include <cstdio>

__device__ bool near(double got, double wanted) { return fabs(got - wanted) < 1e-5; }

__global__ void check(float six) {
  int exponent = 0, quotient = 0;
  assert(frexpf(six, &exponent) == 0.75F && exponent == 3);
  assert(frexp(-0x1p-1070, &exponent) == -0.5 && exponent == -1069);
  assert(frexpf(0, &exponent) == 0 && exponent == 0);
  assert(remquof(six + 11, -5, &quotient) == 2 && quotient == -3);

  float whole = 0, sine = 0, cosine = 0;
  assert(modff(-six - 0.25F, &whole) == -0.25F && whole == -6);
  assert(modff(CUDART_INF_F, &whole) == 0 && isinf(whole));
  sincosf(CUDART_PI_F / six, &sine, &cosine);
  assert(near(sine, 0.5) && near(cosine, sqrt(0.75)));
  __sincosf(CUDART_PI_F / six, &cosine, &sine);
  assert(near(cosine, 0.5) && near(sine, sqrt(0.75)));
  sincospif(six, &sine, &cosine);
  assert(sine == 0 && cosine == 1);

  const float sides[] = {2, 3, six};
  assert(near(normf(3, sides), 7) && near(rnormf(3, sides), 1.0 / 7));
  assert(near(std::pow(six, 2), 36) && near(rsqrt(six - 2), 0.5) && isnan(nanf("")) && isnan(CUDART_NAN_F));

  assert(min(-1, 1) == -1 && min(-1, 1U) == 1U && max(1LL << 40, 3LL) == 1LL << 40);
  assert(max(six, 6.5) == 6.5 && min(six, CUDART_NAN_F) == 6 && min(warpSize, 7) == 7);

  cuComplex ratio = cuCdivf(cuCmulf(make_cuComplex(1, 2), make_cuComplex(3, six)), make_cuComplex(1, 2));
  assert(near(cuCrealf(ratio), 3) && near(cuCimagf(cuConjf(ratio)), -6));
  assert(near(cuCabs(make_cuDoubleComplex(six, 8)), 10));
}

int main() {
  check<<<1, 1>>>(max(rsqrtf(0.25F), 1.0F) * min(3, 4));
  bool ok = cudaDeviceSynchronize() == cudaSuccess && cudaGetLastError() == cudaSuccess;
  puts(ok ? "ok" : "wrong");
  return ok ? 0 : 1;
}
