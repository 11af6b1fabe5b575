// expect: missing-sync
// The program ends before the kernel has printed.
#include <stdio.h>

__global__ void hello() { printf("hello\n"); }

int main() {
  hello<<<1, 1>>>();  // <-- here
}
