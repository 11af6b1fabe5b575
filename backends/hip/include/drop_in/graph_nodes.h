// HIP's descriptions of graph nodes have CUDA's fields in another order, which changes what a braced list means. So the
// drop-in has structs in CUDA's order.
#pragma once

#include <gpu/runtime.h>

namespace gpu::backend {

struct CudaKernelNode {
  void* func;
  dim3 gridDim, blockDim;
  unsigned sharedMemBytes;
  void** kernelParams;
  void** extra;
};

inline hipKernelNodeParams toHip(const CudaKernelNode& launch) {
  return {launch.blockDim, launch.extra, launch.func, launch.gridDim, launch.kernelParams, launch.sharedMemBytes};
}

}  // namespace gpu::backend

#define cudaKernelNodeParams gpu::backend::CudaKernelNode

struct cudaMemsetParams {
  void* dst;
  size_t pitch;
  unsigned value, elementSize;
  size_t width, height;
};

inline gpuError_t cudaGraphAddKernelNode(gpuGraphNode_t* node, gpuGraph_t graph, const gpuGraphNode_t* dependencies,
                                         size_t dependencyCount, const cudaKernelNodeParams* launch) {
  hipKernelNodeParams vendor = toHip(*launch);
  return hipGraphAddKernelNode(node, graph, dependencies, dependencyCount, &vendor);
}

inline gpuError_t gpuGraphAddKernelNode(gpuGraphNode_t* node, gpuGraph_t graph, const gpuGraphNode_t* dependencies,
                                        size_t dependencyCount, const cudaKernelNodeParams* launch) {
  return cudaGraphAddKernelNode(node, graph, dependencies, dependencyCount, launch);
}

inline gpuError_t cudaGraphKernelNodeSetParams(gpuGraphNode_t node, const cudaKernelNodeParams* launch) {
  hipKernelNodeParams vendor = toHip(*launch);
  return hipGraphKernelNodeSetParams(node, &vendor);
}

inline gpuError_t cudaGraphExecKernelNodeSetParams(gpuGraphExec_t executable, gpuGraphNode_t node,
                                                   const cudaKernelNodeParams* launch) {
  hipKernelNodeParams vendor = toHip(*launch);
  return hipGraphExecKernelNodeSetParams(executable, node, &vendor);
}

inline gpuError_t cudaGraphAddMemsetNode(gpuGraphNode_t* node, gpuGraph_t graph, const gpuGraphNode_t* dependencies,
                                         size_t dependencyCount, const cudaMemsetParams* fill) {
  hipMemsetParams vendor{fill->dst, fill->elementSize, fill->height, fill->pitch, fill->value, fill->width};
  return hipGraphAddMemsetNode(node, graph, dependencies, dependencyCount, &vendor);
}

struct cudaGraphExecUpdateResultInfo {
  hipGraphExecUpdateResult result;
  gpuGraphNode_t errorNode;
};

inline gpuError_t cudaGraphExecUpdate(gpuGraphExec_t executable, gpuGraph_t graph, gpuGraphNode_t* errorNode,
                                      hipGraphExecUpdateResult* result) {
  return hipGraphExecUpdate(executable, graph, errorNode, result);
}

inline gpuError_t cudaGraphExecUpdate(gpuGraphExec_t executable, gpuGraph_t graph,
                                      cudaGraphExecUpdateResultInfo* outcome) {
  return hipGraphExecUpdate(executable, graph, &outcome->errorNode, &outcome->result);
}
