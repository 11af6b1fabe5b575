// expect: clean
#include <cuda.h>

#include <cstdio>

__global__ void increment(int* data) { data[threadIdx.x] += 1; }

bool useDriver() {
  CUdevice device;
  CUcontext context;
  CUdeviceptr data;
  int result = 0, lanes = 0;
  cuInit(0);
  cuDeviceGet(&device, 0);
  cuDeviceGetAttribute(&lanes, CU_DEVICE_ATTRIBUTE_WARP_SIZE, device);
  cuDevicePrimaryCtxRetain(&context, device);
  cuCtxSetCurrent(context);
  cuMemAlloc(&data, 32 * sizeof(int));
  cuMemsetD32(data, 1000, 32);
  increment<<<1, 32>>>(reinterpret_cast<int*>(data));
  cuMemcpyDtoH(&result, data, sizeof result);
  cuMemFree(data);
  return result == 1001 && lanes == 32 && cuDeviceGet(&device, 99) == CUDA_ERROR_INVALID_DEVICE &&
         cudaGetLastError() == cudaSuccess;
}

bool usePool(cudaStream_t stream) {
  cudaMemPoolProps properties{};
  properties.allocType = cudaMemAllocationTypePinned;
  properties.location = {cudaMemLocationTypeDevice, 0};
  cudaMemPool_t pool;
  cudaMemPoolCreate(&pool, &properties);
  void* data;
  unsigned long long used = 0, usedAfter = 1;
  cudaMallocFromPoolAsync(&data, 4096, pool, stream);
  cudaMemPoolGetAttribute(pool, cudaMemPoolAttrUsedMemCurrent, &used);
  cudaFreeAsync(data, stream);
  cudaStreamSynchronize(stream);
  cudaMemPoolGetAttribute(pool, cudaMemPoolAttrUsedMemCurrent, &usedAfter);
  return cudaMemPoolDestroy(pool) == cudaSuccess && used == 4096 && usedAfter == 0;
}

bool allocateInGraph(cudaStream_t stream) {
  int *data, *result;
  cudaGraph_t graph;
  cudaGraphExec_t executable;
  cudaMallocHost(&result, sizeof(int));
  cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal);
  cudaMallocAsync(&data, 32 * sizeof(int), stream);
  cudaMemsetAsync(data, 0, 32 * sizeof(int), stream);
  increment<<<1, 32, 0, stream>>>(data);
  cudaMemcpyAsync(result, data, sizeof(int), cudaMemcpyDeviceToHost, stream);
  cudaFreeAsync(data, stream);
  cudaStreamEndCapture(stream, &graph);
  cudaGraphInstantiate(&executable, graph, 0);
  for (int launch = 0; launch < 4; ++launch) {
    cudaGraphLaunch(executable, stream);
    if (launch % 2 == 1) cudaStreamSynchronize(stream);
  }
  const bool isRight = *result == 1;
  cudaFreeHost(result);
  return isRight;
}

int main() {
  cudaStream_t stream;
  cudaStreamCreate(&stream);
  puts(useDriver() && usePool(stream) && allocateInGraph(stream) ? "ok" : "wrong");
}
