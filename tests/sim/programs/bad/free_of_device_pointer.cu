// expect: invalid-free
// The buffer came from cudaMalloc and goes to free.
#include <cstdlib>

int main() {
  int* data;
  cudaMalloc(&data, 128);
  std::free(data);  // <-- here
}
