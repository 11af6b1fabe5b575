// expect: out-of-bounds
// The filter has three taps, and the loop takes four.
__constant__ float taps[3] = {1, 2, 1};
__constant__ float next[3] = {4, 5, 6};

__global__ void filter(float* out) {
  float sum = next[0];
  for (int k = 0; k <= 3; k++) sum += taps[k];  // <-- here
  out[threadIdx.x] = sum;
}

int main() {
  float* out;
  cudaMalloc(&out, 4 * sizeof(float));
  filter<<<1, 4>>>(out);
  cudaFree(out);
}
