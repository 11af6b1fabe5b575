// expect: misaligned
// Three ints leave the doubles behind them four bytes off.
__global__ void carve(double* out) {
  extern __shared__ int space[];
  double* values = reinterpret_cast<double*>(space + 3);
  values[threadIdx.x] = 1;  // <-- here
}

int main() {
  carve<<<1, 4, 64>>>(nullptr);
  cudaDeviceSynchronize();
}
