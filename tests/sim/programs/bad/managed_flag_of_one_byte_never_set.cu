// expect: uninitialized
// The buffer is smaller than a word.
#include <cstdio>

int main() {
  bool* failed;
  cudaMallocManaged(&failed, sizeof(bool));
  if (*failed) puts("failed");  // <-- here
  cudaFree(failed);
}
