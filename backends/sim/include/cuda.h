// The driver API: devices, contexts, memory, streams and modules. Most of it is the runtime API under other names.
#pragma once

#include "cuda_runtime.h"
#include "gpulab_sim/driver_api.h"

#define __cuda_cuda_h__  // NVIDIA's helper_cuda_drvapi.h looks for this.
#define CUDAAPI
#define CUDA_CB

using CUdevice = int;
using CUcontext = struct CUctx_st*;
using CUevent = cudaEvent_t;
using CUuuid = cudaUUID_t;
struct CUctxCreateParams {};

enum CUdevice_attribute {
#define GPULAB_ATTRIBUTE(name, number, field, driverName) CU_DEVICE_ATTRIBUTE_##driverName = (number),
#include "gpulab_sim/runtime_attributes.inc"
};
enum CUfunction_attribute {
  CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK,
  CU_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES,
  CU_FUNC_ATTRIBUTE_CONST_SIZE_BYTES,
  CU_FUNC_ATTRIBUTE_LOCAL_SIZE_BYTES,
  CU_FUNC_ATTRIBUTE_NUM_REGS,
  CU_FUNC_ATTRIBUTE_PTX_VERSION,
  CU_FUNC_ATTRIBUTE_BINARY_VERSION,
  CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES = 8,
};
enum CUcomputemode { CU_COMPUTEMODE_DEFAULT, CU_COMPUTEMODE_PROHIBITED = 2, CU_COMPUTEMODE_EXCLUSIVE_PROCESS };
enum CUctx_flags {
  CU_CTX_SCHED_AUTO,
  CU_CTX_SCHED_SPIN,
  CU_CTX_SCHED_YIELD,
  CU_CTX_SCHED_BLOCKING_SYNC = 4,
  CU_CTX_MAP_HOST = 8
};
enum CUstream_flags { CU_STREAM_DEFAULT, CU_STREAM_NON_BLOCKING };
enum CUevent_flags { CU_EVENT_DEFAULT, CU_EVENT_BLOCKING_SYNC, CU_EVENT_DISABLE_TIMING };
enum CUmemAttach_flags { CU_MEM_ATTACH_GLOBAL = 1, CU_MEM_ATTACH_HOST };
enum CUjit_option {
  CU_JIT_MAX_REGISTERS,
  CU_JIT_THREADS_PER_BLOCK,
  CU_JIT_OPTIMIZATION_LEVEL = 7,
  CU_JIT_TARGET_FROM_CUCONTEXT
};

#define CU_DEVICE_CPU cudaCpuDeviceId
#define CU_DEVICE_INVALID cudaInvalidDeviceId
#define CU_STREAM_LEGACY cudaStreamLegacy
#define CU_STREAM_PER_THREAD cudaStreamPerThread
#define CU_MEMHOSTALLOC_PORTABLE cudaHostAllocPortable
#define CU_MEMHOSTALLOC_DEVICEMAP cudaHostAllocMapped

namespace gpulab_sim {

// Every context of a device is its primary context, and its handle is made from the device's number.
inline CUcontext contextOf(CUdevice device) {
  return reinterpret_cast<CUcontext>(16 * (static_cast<size_t>(device) + 1));
}
inline CUdevice deviceOf(CUcontext context) { return static_cast<int>(reinterpret_cast<size_t>(context) / 16) - 1; }

struct ContextStack {
  CUcontext contexts[64];
  int depth;

  CUcontext top() const { return depth > 0 ? contexts[depth - 1] : nullptr; }
  cudaError_t selectTop() const { return top() != nullptr ? cudaSetDevice(deviceOf(top())) : cudaSuccess; }
  cudaError_t push(CUcontext context) {
    if (depth == sizeof contexts / sizeof context) return cudaErrorMemoryAllocation;
    contexts[depth++] = context;
    return selectTop();
  }
  cudaError_t pop(CUcontext* popped) {
    if (popped != nullptr) *popped = top();
    if (depth > 0) --depth;
    return selectTop();
  }
};

inline ContextStack& contextStack() {
  thread_local ContextStack stack{};
  return stack;
}

inline const char* driverErrorName(CUresult result) {
#define GPULAB_ERROR(name, number) \
  if (result == (number)) return #name;
#include "gpulab_sim/driver_errors.inc"
  return nullptr;
}

inline cudaError_t deviceProperties(cudaDeviceProp& properties, CUdevice device) {
  return cudaGetDeviceProperties(&properties, device);
}

inline cudaError_t fill(CUdeviceptr start, unsigned value, unsigned elementBytes, size_t count, CUstream stream) {
  const cudaMemsetParams fill{(void*)start, count * elementBytes, value, elementBytes, count, 1};
  return gpulabSimFill(&fill, stream);
}

}  // namespace gpulab_sim

// The driver's errors do not reach cudaGetLastError.
#define GPULAB_DRIVER_CALL(name, parameters, ...)                     \
  inline CUresult name parameters {                                   \
    using namespace gpulab_sim;                                       \
    const cudaError_t last = gpulabSimExchangeLastError(cudaSuccess); \
    const cudaError_t error = [&] { __VA_ARGS__; }();                 \
    gpulabSimExchangeLastError(last);                                 \
    return static_cast<CUresult>(error);                              \
  }

// clang-format off

// Errors and devices
GPULAB_DRIVER_CALL(cuInit, (unsigned flags), return flags == 0 ? cudaSuccess : cudaErrorInvalidValue)
GPULAB_DRIVER_CALL(cuDriverGetVersion, (int* version), return cudaDriverGetVersion(version))
GPULAB_DRIVER_CALL(cuGetErrorName, (CUresult result, const char** name),
                   *name = driverErrorName(result); return *name != nullptr ? cudaSuccess : cudaErrorInvalidValue)
GPULAB_DRIVER_CALL(cuGetErrorString, (CUresult result, const char** text),
                   *text = cudaGetErrorString(cudaError_t(result)); return cudaSuccess)
GPULAB_DRIVER_CALL(cuDeviceGetCount, (int* count), return cudaGetDeviceCount(count))
GPULAB_DRIVER_CALL(cuDeviceGet, (CUdevice* device, int number),
                   cudaDeviceProp properties; return deviceProperties(properties, *device = number))
GPULAB_DRIVER_CALL(cuDeviceGetName, (char* name, int bytes, CUdevice device),
                   cudaDeviceProp properties{}; const cudaError_t failure = deviceProperties(properties, device);
                   __builtin_snprintf(name, bytes, "%s", properties.name); return failure)
GPULAB_DRIVER_CALL(cuDeviceTotalMem, (size_t* bytes, CUdevice device),
                   cudaDeviceProp properties{}; const cudaError_t failure = deviceProperties(properties, device);
                   *bytes = properties.totalGlobalMem; return failure)
GPULAB_DRIVER_CALL(cuDeviceGetAttribute, (int* value, CUdevice_attribute attribute, CUdevice device),
                   return cudaDeviceGetAttribute(value, cudaDeviceAttr(attribute), device))
GPULAB_DRIVER_CALL(cuDeviceComputeCapability, (int* major, int* minor, CUdevice device),
                   cudaDeviceGetAttribute(major, cudaDevAttrComputeCapabilityMajor, device);
                   return cudaDeviceGetAttribute(minor, cudaDevAttrComputeCapabilityMinor, device))
GPULAB_DRIVER_CALL(cuDeviceCanAccessPeer, (int* canAccess, CUdevice device, CUdevice peer),
                   return cudaDeviceCanAccessPeer(canAccess, device, peer))

// Contexts. Destroying one frees its memory.
GPULAB_DRIVER_CALL(cuCtxCreate, (CUcontext* context, unsigned, CUdevice device),
                   return contextStack().push(*context = contextOf(device)))
GPULAB_DRIVER_CALL(cuCtxCreate, (CUcontext* context, CUctxCreateParams*, unsigned, CUdevice device),
                   return contextStack().push(*context = contextOf(device)))
GPULAB_DRIVER_CALL(cuCtxDestroy, (CUcontext context),
                   if (contextStack().top() != context) contextStack().push(context);
                   cudaDeviceReset(); return contextStack().pop(nullptr))
GPULAB_DRIVER_CALL(cuDevicePrimaryCtxRetain, (CUcontext* context, CUdevice device),
                   *context = contextOf(device); return cudaSuccess)
GPULAB_DRIVER_CALL(cuDevicePrimaryCtxRelease, (CUdevice), return cudaSuccess)
GPULAB_DRIVER_CALL(cuCtxPushCurrent, (CUcontext context), return contextStack().push(context))
GPULAB_DRIVER_CALL(cuCtxPopCurrent, (CUcontext* context), return contextStack().pop(context))
GPULAB_DRIVER_CALL(cuCtxSetCurrent, (CUcontext context), contextStack().pop(nullptr); return contextStack().push(context))
GPULAB_DRIVER_CALL(cuCtxGetCurrent, (CUcontext* context),
                   int device = 0; const cudaError_t failure = cudaGetDevice(&device);
                   *context = contextOf(device); return failure)
GPULAB_DRIVER_CALL(cuCtxGetDevice, (CUdevice* device), return cudaGetDevice(device))
GPULAB_DRIVER_CALL(cuCtxSynchronize, (), return cudaDeviceSynchronize())
GPULAB_DRIVER_CALL(cuCtxEnablePeerAccess, (CUcontext peer, unsigned flags),
                   return cudaDeviceEnablePeerAccess(deviceOf(peer), flags))

// Memory
GPULAB_DRIVER_CALL(cuMemGetInfo, (size_t* freeBytes, size_t* totalBytes), return cudaMemGetInfo(freeBytes, totalBytes))
GPULAB_DRIVER_CALL(cuMemAlloc, (CUdeviceptr* pointer, size_t bytes), return cudaMalloc((void**)pointer, bytes))
GPULAB_DRIVER_CALL(cuMemAllocPitch, (CUdeviceptr* pointer, size_t* pitch, size_t rowBytes, size_t rows, unsigned),
                   return cudaMallocPitch((void**)pointer, pitch, rowBytes, rows))
GPULAB_DRIVER_CALL(cuMemAllocManaged, (CUdeviceptr* pointer, size_t bytes, unsigned flags),
                   return cudaMallocManaged((void**)pointer, bytes, flags))
GPULAB_DRIVER_CALL(cuMemAllocAsync, (CUdeviceptr* pointer, size_t bytes, CUstream stream),
                   return cudaMallocAsync((void**)pointer, bytes, stream))
GPULAB_DRIVER_CALL(cuMemAllocHost, (void** pointer, size_t bytes), return cudaMallocHost(pointer, bytes))
GPULAB_DRIVER_CALL(cuMemHostAlloc, (void** pointer, size_t bytes, unsigned flags), return cudaHostAlloc(pointer, bytes, flags))
GPULAB_DRIVER_CALL(cuMemHostGetDevicePointer, (CUdeviceptr* pointer, void* host, unsigned flags),
                   return cudaHostGetDevicePointer((void**)pointer, host, flags))
GPULAB_DRIVER_CALL(cuMemFree, (CUdeviceptr pointer), return cudaFree((void*)pointer))
GPULAB_DRIVER_CALL(cuMemFreeAsync, (CUdeviceptr pointer, CUstream stream), return cudaFreeAsync((void*)pointer, stream))
GPULAB_DRIVER_CALL(cuMemFreeHost, (void* pointer), return cudaFreeHost(pointer))

#define GPULAB_DRIVER_COPY(name, To, From, kind)                                                                      \
  GPULAB_DRIVER_CALL(name, (To to, From from, size_t bytes), return cudaMemcpy((void*)to, (void*)from, bytes, kind))  \
  GPULAB_DRIVER_CALL(name##Async, (To to, From from, size_t bytes, CUstream stream),                                  \
                     return cudaMemcpyAsync((void*)to, (void*)from, bytes, kind, stream))
GPULAB_DRIVER_COPY(cuMemcpy, CUdeviceptr, CUdeviceptr, cudaMemcpyDefault)
GPULAB_DRIVER_COPY(cuMemcpyHtoD, CUdeviceptr, const void*, cudaMemcpyHostToDevice)
GPULAB_DRIVER_COPY(cuMemcpyDtoH, void*, CUdeviceptr, cudaMemcpyDeviceToHost)
GPULAB_DRIVER_COPY(cuMemcpyDtoD, CUdeviceptr, CUdeviceptr, cudaMemcpyDeviceToDevice)

#define GPULAB_DRIVER_FILL(name, Element)                                                                             \
  GPULAB_DRIVER_CALL(name, (CUdeviceptr start, Element value, size_t count),                                          \
                     return fill(start, value, sizeof value, count, nullptr))                                         \
  GPULAB_DRIVER_CALL(name##Async, (CUdeviceptr start, Element value, size_t count, CUstream stream),                  \
                     return fill(start, value, sizeof value, count, stream))
GPULAB_DRIVER_FILL(cuMemsetD8, unsigned char)
GPULAB_DRIVER_FILL(cuMemsetD16, unsigned short)
GPULAB_DRIVER_FILL(cuMemsetD32, unsigned)

// Streams and events
GPULAB_DRIVER_CALL(cuStreamCreate, (CUstream* stream, unsigned flags), return cudaStreamCreateWithFlags(stream, flags))
GPULAB_DRIVER_CALL(cuStreamDestroy, (CUstream stream), return cudaStreamDestroy(stream))
GPULAB_DRIVER_CALL(cuStreamQuery, (CUstream stream), return cudaStreamQuery(stream))
GPULAB_DRIVER_CALL(cuStreamSynchronize, (CUstream stream), return cudaStreamSynchronize(stream))
GPULAB_DRIVER_CALL(cuStreamWaitEvent, (CUstream stream, CUevent event, unsigned flags),
                   return cudaStreamWaitEvent(stream, event, flags))
GPULAB_DRIVER_CALL(cuEventCreate, (CUevent* event, unsigned flags), return cudaEventCreateWithFlags(event, flags))
GPULAB_DRIVER_CALL(cuEventDestroy, (CUevent event), return cudaEventDestroy(event))
GPULAB_DRIVER_CALL(cuEventRecord, (CUevent event, CUstream stream), return cudaEventRecord(event, stream))
GPULAB_DRIVER_CALL(cuEventQuery, (CUevent event), return cudaEventQuery(event))
GPULAB_DRIVER_CALL(cuEventSynchronize, (CUevent event), return cudaEventSynchronize(event))
GPULAB_DRIVER_CALL(cuEventElapsedTime, (float* milliseconds, CUevent start, CUevent stop),
                   return cudaEventElapsedTime(milliseconds, start, stop))

// Kernels
GPULAB_DRIVER_CALL(cuFuncGetAttribute, (int* value, CUfunction_attribute attribute, CUfunction function),
                   cudaFuncAttributes all{}; const cudaError_t failure = cudaFuncGetAttributes(&all, function);
                   const int values[] = {all.maxThreadsPerBlock, int(all.sharedSizeBytes), int(all.constSizeBytes),
                                         int(all.localSizeBytes), all.numRegs, all.ptxVersion, all.binaryVersion, 0,
                                         all.maxDynamicSharedSizeBytes};
                   *value = values[attribute]; return failure)
GPULAB_DRIVER_CALL(cuFuncSetAttribute, (CUfunction function, CUfunction_attribute attribute, int value),
                   return cudaFuncSetAttribute(function, cudaFuncAttribute(attribute), value))
GPULAB_DRIVER_CALL(cuOccupancyMaxActiveBlocksPerMultiprocessor, (int* blocks, CUfunction function, int threads, size_t sharedBytes),
                   return cudaOccupancyMaxActiveBlocksPerMultiprocessor(blocks, function, threads, sharedBytes))
// clang-format on

#undef GPULAB_DRIVER_FILL
#undef GPULAB_DRIVER_COPY
#undef GPULAB_DRIVER_CALL

// The options choose machine code.
inline CUresult cuModuleLoadDataEx(CUmodule* module, const void* image, unsigned, CUjit_option*, void**) {
  return cuModuleLoadData(module, image);
}
