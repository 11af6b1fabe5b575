// expect: invalid-copy
// The copy goes over the pointer and the stack around it, and not into the array that it points to.
int main() {
  float *result = new float[1000], *data;
  cudaMalloc(&data, 4000);
  cudaMemset(data, 0, 4000);
  cudaMemcpy(&result, data, 4000, cudaMemcpyDeviceToHost);  // <-- here
  cudaFree(data);
}
