// expect: race
// A test and a store of the thread's own value, so a smaller one can overwrite a larger.
__global__ void largest(int* maximum) {
  int value = threadIdx.x * 37 % 101;
  if (value > *maximum) *maximum = value;  // <-- here
}

int main() {
  int* maximum;
  cudaMalloc(&maximum, sizeof(int));
  cudaMemset(maximum, 0, sizeof(int));
  largest<<<1, 64>>>(maximum);
  cudaFree(maximum);
}
