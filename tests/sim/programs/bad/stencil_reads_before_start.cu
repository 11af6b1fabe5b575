// expect: out-of-bounds
// Thread 0 has no left neighbour, and its unsigned index wraps around.
__global__ void differences(const float* in, float* out) {
  out[threadIdx.x] = in[threadIdx.x] - in[threadIdx.x - 1];  // <-- here
}

int main() {
  float *in, *out;
  cudaMallocManaged(&out, 32 * sizeof(float));
  cudaMalloc(&in, 32 * sizeof(float));
  cudaMemset(in, 0, 32 * sizeof(float));
  differences<<<1, 32>>>(in, out);
  cudaDeviceSynchronize();
}
