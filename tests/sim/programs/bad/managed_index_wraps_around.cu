// expect: out-of-bounds
// As stencil_reads_before_start, in managed memory, which lies among the host's own mappings.
__global__ void differences(const float* in, float* out) {
  out[threadIdx.x] = in[threadIdx.x] - in[threadIdx.x - 1];  // <-- here
}

int main() {
  float *in, *out;
  cudaMallocManaged(&out, 32 * sizeof(float));
  cudaMallocManaged(&in, 32 * sizeof(float));
  differences<<<1, 32>>>(in, out);
  cudaDeviceSynchronize();
}
