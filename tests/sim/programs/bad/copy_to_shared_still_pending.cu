// expect: uninitialized
// The wait leaves one group pending, and that is the only one.
#include <gpu/async_copy.h>
#include <gpu/gpu.h>

__global__ void reverse(const int* in, int* out) {
  __shared__ int staged[64];
  gpuCopyAsync<4>(staged + threadIdx.x, in + threadIdx.x);  // <-- here
  gpuCommitCopies();
  gpuWaitForCopies<1>();
  __syncthreads();
  out[threadIdx.x] = staged[63 - threadIdx.x];  // <-- here
}

int main() {
  int host[64] = {1, 2, 3};
  gpu::Buffer<int> in(host, 64), out(64);
  reverse<<<1, 64>>>(in.data(), out.data());
  out.copyTo(host);
  printf("%d\n", host[0]);
}
