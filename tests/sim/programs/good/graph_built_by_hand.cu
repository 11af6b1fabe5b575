// expect: clean
// Nodes for a fill, two kernels side by side, a copy and a host function; one kernel's argument is then changed.
#include <cstdio>

__global__ void add(int* cell, int amount) { *cell += amount; }

int main() {
  int *cells, *result, amount = 5;
  cudaMalloc(&cells, 2 * sizeof(int));
  cudaMallocHost(&result, 3 * sizeof(int));
  cudaGraph_t graph;
  cudaGraphCreate(&graph, 0);
  cudaGraphNode_t fill, adds[2], copy, sum;
  const cudaMemsetParams ones = {cells, 0, 1, sizeof(int), 2, 1};
  cudaGraphAddMemsetNode(&fill, graph, nullptr, 0, &ones);
  int* cell;
  void* arguments[] = {&cell, &amount};
  const cudaKernelNodeParams launch = {(void*)add, dim3(1), dim3(1), 0, arguments, nullptr};
  for (int i = 0; i < 2; i++) {
    cell = cells + i;
    cudaGraphAddKernelNode(&adds[i], graph, &fill, 1, &launch);
  }
  cudaGraphAddMemcpyNode1D(&copy, graph, adds, 2, result, cells, 2 * sizeof(int), cudaMemcpyDeviceToHost);
  const cudaHostNodeParams addUp = {[](void* data) {
                                      int* values = static_cast<int*>(data);
                                      values[2] = values[0] + values[1];
                                    },
                                    result};
  cudaGraphAddHostNode(&sum, graph, &copy, 1, &addUp);

  cudaGraphExec_t executable;
  cudaGraphInstantiate(&executable, graph, 0);
  cudaGraphLaunch(executable, nullptr);
  cudaDeviceSynchronize();
  bool ok = result[2] == 12;
  amount = 100;
  cudaGraphExecKernelNodeSetParams(executable, adds[1], &launch);
  cudaGraphLaunch(executable, nullptr);
  cudaDeviceSynchronize();
  ok = ok && result[2] == 107;
  cudaGraphExecDestroy(executable);
  cudaGraphDestroy(graph);
  cudaFree(cells);
  cudaFreeHost(result);
  std::puts(ok ? "ok" : "wrong");
}
