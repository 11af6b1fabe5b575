// expect: use-after-free
// The result is printed after the clean-up.
#include <cstdio>

int main() {
  int* result;
  cudaMallocManaged(&result, sizeof(int));
  *result = 1;
  cudaFree(result);
  std::printf("%d\n", *result);  // <-- here
}
