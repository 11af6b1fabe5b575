// expect: clean
// Float library functions, fast intrinsics, an fmaf that must be fused, and double sqrt and log, each within a stated
// tolerance.
#include <cmath>
#include <cstdio>

const int n = 96, kinds = 10;

__global__ void evaluate(const float* in, double (*out)[kinds]) {
  float x = in[threadIdx.x];
  double* r = out[threadIdx.x];
  r[0] = sinf(10 * x), r[1] = expf(-x), r[2] = rsqrtf(x), r[3] = powf(x, 2.5f), r[4] = erff(x);
  r[5] = __sinf(x), r[6] = __fdividef(3.0f, x);
  r[7] = fmaf(x, x, -__fmul_rn(x, x));  // the rounding error of the square
  r[8] = sqrt((double)x), r[9] = log((double)x);
}

int main() {
  float h[n], *in;
  double got[n][kinds], (*out)[kinds];
  for (int i = 0; i < n; i++) h[i] = (i + 1) / 31.0f;  // stays below pi, where __sinf is accurate
  cudaMalloc(&in, sizeof h);
  cudaMalloc(&out, sizeof got);
  cudaMemcpy(in, h, sizeof h, cudaMemcpyHostToDevice);
  evaluate<<<1, n>>>(in, out);
  cudaMemcpy(got, out, sizeof got, cudaMemcpyDeviceToHost);
  cudaFree(in);
  cudaFree(out);
  const double tolerance[kinds] = {1e-6, 1e-6, 1e-6, 2e-6, 1e-6, 2e-6, 1e-6, 0, 0, 1e-15};
  bool ok = true;
  for (int i = 0; i < n; i++) {
    double x = h[i];
    const double want[kinds] = {sin((double)(10 * h[i])), exp(-x), 1 / sqrt(x), pow(x, 2.5), erf(x), sin(x), 3 / x,
                                x * x - (float)(x * x),   sqrt(x), log(x)};
    for (int k = 0; k < kinds; k++) ok = ok && fabs(got[i][k] - want[k]) <= tolerance[k] * (1 + fabs(want[k]));
  }
  ok = ok && cudaGetLastError() == cudaSuccess;
  puts(ok ? "ok" : "wrong");
  return ok ? 0 : 1;
}
