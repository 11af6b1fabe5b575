// expect: missing-sync
// A copy to registered memory is asynchronous.
#include <cstdio>

int main() {
  static int values[32];
  int* source;
  cudaHostRegister(values, sizeof values, 0);
  cudaMalloc(&source, sizeof values);
  cudaMemset(source, 0, sizeof values);
  cudaMemcpyAsync(values, source, sizeof values, cudaMemcpyDeviceToHost);
  printf("%d\n", values[3]);  // <-- here
  cudaFree(source);
}
