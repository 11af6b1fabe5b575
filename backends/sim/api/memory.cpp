// Allocating and freeing.

#include "api/make_work.h"
#include "base/utility/round_up.h"

using namespace gpulab;
using namespace gpulab::sim;

namespace {

constexpr std::size_t pitchAlignment = 512;

void allocateInto(Runtime& runtime, void** pointer, operation::Allocate allocate) {
  if (pointer == nullptr) {
    runtime.fail(cudaErrorInvalidValue, FindingKind::invalidCall,
                 phrase("the allocation has nowhere to put its pointer"),
                 phrase("pass the address of a pointer that is in host memory: cudaMalloc(&data, bytes)"));
  }
  *pointer = nullptr;
  allocate.place = currentHostPlace();
  allocate.device = Runtime::currentDevice;
  if (allocate.bytes != 0) *pointer = reinterpret_cast<void*>(runtime.device(allocate));
}

cudaError_t freeNow(void* pointer, MemoryKind kind) {
  return runApiCall([&](Runtime& runtime) {
    if (pointer == nullptr && kind != MemoryKind::registered) return;
    runtime.forbidDuringAnyCapture();
    runtime.device(operation::Free{kind, addressOf(pointer), currentHostPlace()});
    returnToPool(runtime, addressOf(pointer));
  });
}

void requireDeviceOrHost(const Runtime& runtime, int device) {
  if (device != cudaCpuDeviceId) runtime.requireDevice(device);
}

}  // namespace

cudaError_t cudaMalloc(void** pointer, size_t bytes) {
  return runApiCall([&](Runtime& runtime) {
    runtime.forbidDuringAnyCapture();
    allocateInto(runtime, pointer, {MemoryKind::device, bytes});
  });
}

cudaError_t cudaMallocPitch(void** pointer, size_t* pitch, size_t rowBytes, size_t rows) {
  return runApiCall([&](Runtime& runtime) {
    runtime.forbidDuringAnyCapture();
    require(pitch != nullptr);
    *pitch = roundUp(rowBytes, pitchAlignment);
    std::size_t bytes = 0;
    require(*pitch >= rowBytes && !__builtin_mul_overflow(*pitch, rows, &bytes), cudaErrorMemoryAllocation);
    allocateInto(runtime, pointer, {.kind = MemoryKind::device, .bytes = bytes, .pitch = *pitch, .rowBytes = rowBytes});
  });
}

cudaError_t cudaMallocManaged(void** pointer, size_t bytes, unsigned flags) {
  return runApiCall([&](Runtime& runtime) {
    runtime.forbidDuringAnyCapture();
    require(flags == cudaMemAttachGlobal || flags == cudaMemAttachHost);
    allocateInto(runtime, pointer, {MemoryKind::managed, bytes});
  });
}

cudaError_t cudaHostAlloc(void** pointer, size_t bytes, unsigned /*flags*/) {
  return runApiCall([&](Runtime& runtime) {
    runtime.forbidDuringAnyCapture();
    allocateInto(runtime, pointer, {MemoryKind::pinned, bytes});
  });
}

cudaError_t cudaFree(void* pointer) { return freeNow(pointer, MemoryKind::device); }

cudaError_t cudaFreeHost(void* pointer) { return freeNow(pointer, MemoryKind::pinned); }

cudaError_t cudaHostRegister(void* pointer, size_t bytes, unsigned /*flags*/) {
  return runApiCall([&](Runtime& runtime) {
    runtime.device(operation::Allocate{.kind = MemoryKind::registered,
                                       .bytes = bytes,
                                       .place = currentHostPlace(),
                                       .hostAddress = addressOf(pointer),
                                       .device = Runtime::currentDevice});
  });
}

cudaError_t cudaHostUnregister(void* pointer) { return freeNow(pointer, MemoryKind::registered); }

cudaError_t cudaHostGetDevicePointer(void** devicePointer, void* hostPointer, unsigned flags) {
  return runApiCall([&](Runtime& runtime) {
    const auto buffer = bufferAt(runtime, addressOf(hostPointer));
    require(devicePointer != nullptr && flags == 0 && buffer && isHostVisible(buffer->kind));
    *devicePointer = hostPointer;
  });
}

cudaError_t cudaMemGetInfo(size_t* freeBytes, size_t* totalBytes) {
  return runApiCall([&](Runtime& runtime) {
    if (freeBytes != nullptr) *freeBytes = runtime.device(operation::Query{Runtime::currentDevice}).freeBytes;
    if (totalBytes != nullptr) *totalBytes = runtime.profile.memoryBytes;
  });
}

cudaError_t cudaMemPrefetchAsync(const void* pointer, size_t bytes, int device, cudaStream_t stream) {
  return runApiCall([&](Runtime& runtime) {
    requireDeviceOrHost(runtime, device);
    runtime.submit(runtime.stream(stream),
                   {PrefetchWork{addressOf(pointer), bytes, device != cudaCpuDeviceId}, currentHostPlace()});
  });
}

// Advice about where managed memory should live changes no result, but it is checked.
cudaError_t cudaMemAdvise(const void* pointer, size_t bytes, cudaMemoryAdvise advice, int device) {
  return runApiCall([&](Runtime& runtime) {
    if (advice != cudaMemAdviseSetReadMostly && advice != cudaMemAdviseUnsetReadMostly)
      requireDeviceOrHost(runtime, device);
    const auto buffer = bufferAt(runtime, addressOf(pointer));
    require(buffer && buffer->kind == MemoryKind::managed &&
            bytes <= buffer->begin + buffer->bytes - addressOf(pointer));
  });
}

cudaError_t cudaPointerGetAttributes(cudaPointerAttributes* attributes, const void* pointer) {
  return runApiCall([&](Runtime& runtime) {
    require(attributes != nullptr);
    const auto buffer = bufferAt(runtime, addressOf(pointer));
    void* const same = const_cast<void*>(pointer);
    if (!buffer) {
      *attributes = {cudaMemoryTypeUnregistered, cudaInvalidDeviceId, nullptr, same};
    } else if (isHostVisible(buffer->kind)) {
      *attributes = {buffer->kind == MemoryKind::managed ? cudaMemoryTypeManaged : cudaMemoryTypeHost, buffer->device,
                     same, same};
    } else {
      *attributes = {cudaMemoryTypeDevice, buffer->device, same, nullptr};
    }
  });
}

cudaError_t cudaGetSymbolAddress(void** pointer, const void* symbol) {
  return runApiCall(
      [&](Runtime& runtime) { *pointer = reinterpret_cast<void*>(variableBehind(runtime, symbol).begin); });
}

cudaError_t cudaGetSymbolSize(size_t* bytes, const void* symbol) {
  return runApiCall([&](Runtime& runtime) { *bytes = variableBehind(runtime, symbol).bytes; });
}
