// expect: uninitialized
// The flag is written only if something is found.
#include <cstdio>

__global__ void search(bool* found) {
  if (threadIdx.x == 99) *found = true;
}

int main() {
  bool *flag, found;
  cudaMalloc(&flag, sizeof found);
  search<<<1, 32>>>(flag);
  cudaMemcpy(&found, flag, sizeof found, cudaMemcpyDeviceToHost);  // <-- here
  puts(found ? "found" : "not found");
  cudaFree(flag);
}
