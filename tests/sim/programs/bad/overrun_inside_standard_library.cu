// expect: out-of-bounds
// The access is in a standard header, and the line to show is the call.
#include <algorithm>

__global__ void larger(const int* in, int* out) {
  out[threadIdx.x] = std::max(in[threadIdx.x], in[threadIdx.x + 1]);  // <-- here
}

int main() {
  int *in, *out;
  cudaMalloc(&in, 128);
  cudaMalloc(&out, 128);
  cudaMemset(in, 0, 128);
  larger<<<1, 32>>>(in, out);
  cudaFree(in);
  cudaFree(out);
}
