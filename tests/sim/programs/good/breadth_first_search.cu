// expect: clean
// warning: race
// Threads test a vertex's level and set it with plain accesses. Several may pass the test, and all store one value.
#include <cstdio>

const int vertices = 200;

__global__ void expand(int* level, int* found, int depth) {
  int vertex = blockIdx.x * blockDim.x + threadIdx.x;
  if (vertex >= vertices || level[vertex] != depth) return;
  for (int step = 1; step <= 3; step++) {
    int neighbour = (vertex + step) % vertices;
    if (level[neighbour] == -1) {
      level[neighbour] = depth + 1;
      *found = 1;
    }
  }
}

int main() {
  int* level;
  cudaMallocManaged(&level, (vertices + 1) * sizeof(int));
  int& found = level[vertices];
  for (int vertex = 0; vertex < vertices; vertex++) level[vertex] = vertex == 0 ? 0 : -1;
  found = 1;
  for (int depth = 0; found != 0; depth++) {
    found = 0;
    expand<<<4, 64>>>(level, &found, depth);
    cudaDeviceSynchronize();
  }
  bool ok = true;
  for (int vertex = 0; vertex < vertices; vertex++) ok = ok && level[vertex] == (vertex + 2) / 3;
  std::puts(ok ? "ok" : "wrong");
  cudaFree(level);
}
