// expect: race
// Each block reads one element that its neighbour overwrites. All values are equal, so the result looks right.
__global__ void shift(float* x, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  float right = x[(i + 1) % n];  // <-- here
  __syncthreads();
  x[i] = right;  // <-- here
}

int main() {
  float* x;
  cudaMalloc(&x, 256 * sizeof(float));
  cudaMemset(x, 0, 256 * sizeof(float));
  shift<<<4, 64>>>(x, 256);
  cudaFree(x);
}
