// expect: race
// __syncwarp orders nothing between two warps.
__global__ void mirror(int* out) {
  __shared__ int values[128];
  values[threadIdx.x] = threadIdx.x;  // <-- here
  __syncwarp();
  out[threadIdx.x] = values[127 - threadIdx.x];  // <-- here
}

int main() {
  int* out;
  cudaMalloc(&out, 128 * sizeof(int));
  mirror<<<1, 128>>>(out);
  cudaFree(out);
}
