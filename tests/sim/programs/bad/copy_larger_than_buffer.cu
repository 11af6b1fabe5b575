// expect: invalid-copy
// The buffer holds floats, and the copy counts doubles.
int main() {
  static double values[100];
  float* data;
  cudaMalloc(&data, 100 * sizeof(float));
  cudaMemcpy(data, values, sizeof values, cudaMemcpyHostToDevice);  // <-- here
  cudaFree(data);
}
