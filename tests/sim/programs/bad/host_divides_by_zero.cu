// expect: crash
// The block size is 0 when the grid is computed.
#include <cstdio>

int main(int count, char**) {
  const int threads = count - 1;
  const int blocks = 1000 / threads;  // <-- here
  printf("%d\n", blocks);
}
