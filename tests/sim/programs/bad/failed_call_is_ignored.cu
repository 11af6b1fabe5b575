// expect: invalid-call
// severity: warning
// There is no second device. The first failure is tested, and the second is not.
#include <cstdio>

int main() {
  if (cudaSetDevice(5) != cudaSuccess) puts("using the first device");
  cudaSetDevice(1);  // <-- here
}
