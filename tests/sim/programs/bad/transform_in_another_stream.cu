// expect: missing-sync
#include <cufft.h>

int main() {
  cufftComplex* data;
  cudaStream_t stream;
  cufftHandle plan;
  cudaMalloc(&data, 64 * sizeof *data);
  cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking);
  cufftPlan1d(&plan, 64, CUFFT_C2C, 1);
  cudaMemsetAsync(data, 0, 64 * sizeof *data, stream);  // <-- here
  cufftExecC2C(plan, data, data, CUFFT_FORWARD);        // <-- here
  cudaDeviceSynchronize();
}
