// expect: clean
// HIP as AMD's examples write it.
#include <hip/hip_runtime.h>
#include <hipblas/hipblas.h>
#include <roctracer/roctx.h>

#include <cstdio>

__device__ float values[4];

__global__ void fill() {
#if defined(__HIP_PLATFORM_AMD__) || defined(__HIP_PLATFORM_NVIDIA__)
  values[threadIdx.x] = threadIdx.x;
#endif
}

int main() {
  roctxRangePush("all");
  float *start, sumOfSquares = 0;
  size_t bytes = 0;
  int hasTextures = 0;
  hipGetSymbolAddress(reinterpret_cast<void**>(&start), HIP_SYMBOL(values));
  hipGetSymbolSize(&bytes, HIP_SYMBOL(values));
  hipDeviceGetAttribute(&hasTextures, hipDeviceAttributeImageSupport, 0);
  const hipChannelFormatDesc format = hipCreateChannelDesc(8, 0, 0, 0, hipChannelFormatKindUnsigned);
  fill<<<1, 4, 0, hipStreamDefault>>>();
  hipblasHandle_t blas;
  hipblasCreate(&blas);
  const bool succeeded =
      hipblasSdot(blas, bytes / sizeof(float), start, 1, start, 1, &sumOfSquares) == HIPBLAS_STATUS_SUCCESS;
  hipblasDestroy(blas);
  roctxRangePop();
  puts(succeeded && sumOfSquares == 14 && hasTextures != 0 && format.x == 8 ? "ok" : "wrong");
}
