// expect: out-of-bounds
// The function is told a larger size than its caller's array has.
__device__ void clear(float* values, int n) {
  for (int i = 0; i < n; i++) values[i] = 0;  // <-- here
}

__global__ void work(float* out) {
  float window[3], spare[8] = {};
  clear(window, 4);
  *out = window[0] + spare[threadIdx.x];
}

int main() {
  float* out;
  cudaMalloc(&out, sizeof(float));
  work<<<1, 1>>>(out);
  cudaFree(out);
}
