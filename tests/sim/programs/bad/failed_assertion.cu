// expect: assertion
// Two threads break the condition.
#include <cassert>

__global__ void check(int n) {
  assert(threadIdx.x < n);  // <-- here
}

int main() {
  check<<<1, 32>>>(30);
  cudaDeviceSynchronize();
}
