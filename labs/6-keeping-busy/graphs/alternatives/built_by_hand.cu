#include <gpu/gpu.h>

#include <utility>

#include "lab.h"

constexpr int stepsPerGraph = 8;

__global__ void ruleKernel(const unsigned char* from, unsigned char* to, int n) {
  for (int i = threadIdx.x; i < n; i += blockDim.x) {
    to[i] = from[i == 0 ? n - 1 : i - 1] ^ (from[i] | from[i == n - 1 ? 0 : i + 1]);
  }
}

// No capture and no stream: the nodes are added one by one, and the odd steps come first.
void evolve(const unsigned char* start, unsigned char* end, unsigned char* spare, int n, int steps) {
  GPU_CHECK(gpuMemcpy(end, start, n, gpuMemcpyDeviceToDevice));
  for (; steps % stepsPerGraph != 0; --steps) {
    ruleKernel<<<1, 128>>>(end, spare, n);
    GPU_CHECK(gpuMemcpy(end, spare, n, gpuMemcpyDeviceToDevice));
  }

  gpuGraph_t graph;
  GPU_CHECK(gpuGraphCreate(&graph, 0));
  void* arguments[] = {&end, &spare, &n};
  gpuKernelNodeParams launch{};
  launch.func = reinterpret_cast<void*>(ruleKernel);
  launch.gridDim = 1;
  launch.blockDim = 128;
  launch.kernelParams = arguments;
  gpuGraphNode_t last = nullptr;
  for (int step = 0; step < stepsPerGraph; ++step) {
    gpuGraphNode_t previous = last;
    GPU_CHECK(gpuGraphAddKernelNode(&last, graph, &previous, step == 0 ? 0 : 1, &launch));
    std::swap(end, spare);
  }
  gpuGraphExec_t executable;
  GPU_CHECK(gpuGraphInstantiate(&executable, graph, 0));
  for (; steps > 0; steps -= stepsPerGraph) GPU_CHECK(gpuGraphLaunch(executable, nullptr));
  GPU_CHECK(gpuDeviceSynchronize());
  GPU_CHECK(gpuGraphExecDestroy(executable));
  GPU_CHECK(gpuGraphDestroy(graph));
}
