// expect: clean
// Random numbers come back unchanged from a transform and its inverse.
#include <hipfft/hipfft.h>
#include <hiprand/hiprand_kernel.h>

constexpr int count = 8;

__global__ void draw(hipfftComplex* signal, hipfftComplex* original) {
  hiprandState state;
  hiprand_init(1, threadIdx.x, 0, &state);
  signal[threadIdx.x] = original[threadIdx.x] = {hiprand_uniform(&state), hiprand_normal(&state)};
}

int main() {
  hipfftComplex *signal, *original;
  hipMallocManaged(&signal, count * sizeof *signal);
  hipMallocManaged(&original, count * sizeof *original);
  draw<<<1, count>>>(signal, original);
  hipfftHandle plan;
  hipfftPlan1d(&plan, count, HIPFFT_C2C, 1);
  hipfftExecC2C(plan, signal, signal, HIPFFT_FORWARD);
  hipfftExecC2C(plan, signal, signal, HIPFFT_BACKWARD);
  hipDeviceSynchronize();
  const std::string verdict = fabsf(signal[3].x / count - original[3].x) < 1e-5f ? "ok" : "wrong";
  hipfftDestroy(plan);
  hipFree(signal);
  hipFree(original);
  puts(verdict.c_str());
}
