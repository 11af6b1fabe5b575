// expect: use-after-free
// The captured copy keeps the address of a local array.
#include <cstdio>

void enqueue(int* target, cudaStream_t stream) {
  int weights[16] = {};
  cudaMemcpyAsync(target, weights, sizeof weights, cudaMemcpyHostToDevice, stream);  // <-- here
}

int main() {
  int* target;
  cudaStream_t stream;
  cudaGraph_t graph;
  cudaGraphExec_t executable;
  cudaMalloc(&target, 16 * sizeof(int));
  cudaStreamCreate(&stream);
  cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal);
  enqueue(target, stream);
  cudaStreamEndCapture(stream, &graph);
  cudaGraphInstantiate(&executable, graph, 0);
  cudaGraphLaunch(executable, stream);
  cudaFree(target);
}
