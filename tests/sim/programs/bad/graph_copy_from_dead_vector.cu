// expect: use-after-free
// A captured upload keeps the address of a local vector, which is gone by the time the graph is launched.
#include <cstdio>
#include <vector>

__global__ void twice(int* v) { v[threadIdx.x] *= 2; }

void enqueue(int* d, int n, cudaStream_t s) {
  std::vector<int> weights(n, 21);
  cudaMemcpyAsync(d, weights.data(), n * sizeof(int), cudaMemcpyHostToDevice, s);  // <-- here
  twice<<<1, n, 0, s>>>(d);
}

int main() {
  const int n = 64;
  int *d, h[n];
  cudaMalloc(&d, sizeof h);
  cudaStream_t s;
  cudaStreamCreate(&s);
  cudaGraph_t graph;
  cudaGraphExec_t exec;
  cudaStreamBeginCapture(s, cudaStreamCaptureModeGlobal);
  enqueue(d, n, s);
  cudaStreamEndCapture(s, &graph);
  cudaGraphInstantiate(&exec, graph, 0);
  cudaGraphLaunch(exec, s);
  cudaStreamSynchronize(s);
  cudaMemcpy(h, d, sizeof h, cudaMemcpyDeviceToHost);
  printf("h[0] = %d, h[63] = %d (want 42, 42)\n", h[0], h[63]);
  cudaGraphExecDestroy(exec), cudaGraphDestroy(graph), cudaStreamDestroy(s), cudaFree(d);
}
