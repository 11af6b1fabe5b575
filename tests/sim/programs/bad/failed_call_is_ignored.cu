// expect: invalid-call
// severity: warning
// There is no such flag. The first failure is tested, and the second is not.
#include <cstdio>

int main() {
  cudaStream_t stream;
  if (cudaStreamCreateWithFlags(&stream, 99) != cudaSuccess) puts("no stream");
  cudaStreamCreateWithFlags(&stream, 99);  // <-- here
}
