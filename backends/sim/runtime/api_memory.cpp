// Allocating and freeing.

#include "base/language/language.h"
#include "checks/describe.h"
#include "ptx/round_up.h"
#include "runtime/make_work.h"

using namespace gpulab;
using namespace gpulab::sim;

namespace {

constexpr std::size_t pitchAlignment = 512;

std::size_t freeDeviceBytes(const Device& device) {
  return device.profile.memoryBytes - device.memory.bytesInUse(MemoryKind::Device) -
         device.memory.bytesInUse(MemoryKind::Array);
}

void allocateInto(Runtime& runtime, void** pointer, MemoryKind kind, std::size_t bytes) {
  if (pointer == nullptr) {
    runtime.fail(cudaErrorInvalidValue, FindingKind::InvalidCall, tr("the allocation has nowhere to put its pointer"),
                 tr("pass the address of a pointer that is in host memory: cudaMalloc(&data, bytes)"));
  }
  *pointer = nullptr;
  if (bytes != 0) *pointer = reinterpret_cast<void*>(allocateBuffer(runtime, kind, bytes).begin);
}

Allocation& bufferToFree(Runtime& runtime, void* pointer, bool isPinned) {
  Allocation* buffer = runtime.device.memory.nearest(addressOf(pointer));
  const auto fail = [&](std::string_view problem, std::string help) {
    runtime.fail(cudaErrorInvalidValue, FindingKind::InvalidFree,
                 tr("{} is given {}", isPinned ? "cudaFreeHost" : "cudaFree", problem), std::move(help),
                 buffer != nullptr ? describeLifetime(*buffer, 0) : std::vector<Note>());
  };
  const char* const pairs = translatable(
      "each allocator has its own partner: malloc and free, cudaMalloc and cudaFree, cudaMallocHost and cudaFreeHost");
  if (buffer == nullptr) {
    fail(tr("a pointer that CUDA did not allocate"), translated(pairs));
  } else if (buffer->freed || buffer->freeIsQueued) {
    fail(tr("a buffer that is already free"),
         tr("free each buffer once; setting the pointer to nullptr afterwards makes a second call harmless"));
  } else if (buffer->begin != addressOf(pointer)) {
    fail(tr("a pointer that is not the start of its buffer"),
         tr("keep the pointer that the allocation gave, and free that one"));
  } else if (buffer->isVariable ||
             (isPinned ? buffer->kind != MemoryKind::Pinned
                       : buffer->kind != MemoryKind::Device && buffer->kind != MemoryKind::Managed)) {
    fail(tr("memory of another kind"), translated(pairs));
  }
  return *buffer;
}

cudaError_t freeNow(void* pointer, bool isPinned) {
  return runApiCall([&](Runtime& runtime) {
    if (pointer == nullptr) return;
    bufferToFree(runtime, pointer, isPinned);
    runtime.synchronizeDevice();
    runtime.device.memory.release(bufferToFree(runtime, pointer, isPinned), currentHostPlace());
    runtime.device.memory.dropOldRecords();
  });
}

// Hints about where managed memory should live change no result, but they are checked.
Allocation& checkHint(Runtime& runtime, const void* pointer, std::size_t bytes, int device) {
  require(device == 0 || device == cudaCpuDeviceId, cudaErrorInvalidDevice);
  Allocation* buffer = runtime.device.memory.containing(addressOf(pointer));
  require(buffer != nullptr && buffer->kind == MemoryKind::Managed && buffer->holds(addressOf(pointer), bytes));
  return *buffer;
}

Work makePrefetch(Runtime& runtime, Allocation& buffer, Address begin, std::size_t bytes, bool toDevice) {
  using Side = ManagedPages::Side;
  const std::size_t offset = begin - buffer.begin;
  const auto arrive = [&runtime, begin, offset, bytes, toDevice](Job&) {
    if (Allocation* live = runtime.device.memory.containing(begin)) {
      live->managedPages.move(offset, bytes, toDevice ? Side::Coming : Side::Device,
                              toDevice ? Side::Device : Side::Host);
    }
  };
  Work work{WorkKind::Prefetch, translatable("prefetch"), currentHostPlace(), arrive, {}, bytes};
  if (toDevice && bytes != 0 && buffer.managedPages.areTracked()) {
    buffer.managedPages.move(offset, bytes, Side::Host, Side::Coming);
    work.hostRanges = {{begin, bytes, true}};  // So that the host is seen if it takes a page back.
  }
  return work;
}

void forbidInGraph(Runtime& runtime, cudaStream_t stream) {
  if (!runtime.stream(stream).progress.isCapturing()) return;
  runtime.fail(
      cudaErrorNotSupported, FindingKind::Unsupported,
      tr("the simulator cannot allocate or free memory inside a graph"),
      tr("allocate before the capture begins and free after the graph's last launch, or run the program on a GPU"));
}

}  // namespace

namespace gpulab::sim {

Allocation& allocateBuffer(Runtime& runtime, MemoryKind kind, std::size_t bytes) {
  runtime.registry.link();  // As on a GPU, the first allocation pays for starting up, and not the first launch.
  const Device& device = runtime.device;
  require(bytes <= (kind < MemoryKind::Managed ? freeDeviceBytes(device) : 4 * device.profile.memoryBytes),
          cudaErrorMemoryAllocation);
  try {
    return runtime.device.memory.allocate(kind, bytes, currentHostPlace());
  } catch (const std::bad_alloc&) {
    throw ApiError{cudaErrorMemoryAllocation};
  }
}

Allocation& variableBehind(Runtime& runtime, const void* symbol) {
  Allocation* variable = runtime.registry.variable(symbol);
  if (variable == nullptr) {
    runtime.fail(cudaErrorInvalidSymbol, FindingKind::InvalidCopy,
                 tr("the symbol is not a __device__ or __constant__ variable"),
                 tr("pass the variable itself, without & or quotes; for a pointer from cudaMalloc, use cudaMemcpy"));
  }
  return *variable;
}

}  // namespace gpulab::sim

cudaError_t cudaMalloc(void** pointer, size_t bytes) {
  return runApiCall([&](Runtime& runtime) {
    runtime.forbidDuringAnyCapture();
    allocateInto(runtime, pointer, MemoryKind::Device, bytes);
  });
}

cudaError_t cudaMallocPitch(void** pointer, size_t* pitch, size_t rowBytes, size_t rows) {
  return runApiCall([&](Runtime& runtime) {
    require(pitch != nullptr);
    *pitch = roundUp(rowBytes, pitchAlignment);
    std::size_t bytes = 0;
    require(*pitch >= rowBytes && !__builtin_mul_overflow(*pitch, rows, &bytes), cudaErrorMemoryAllocation);
    allocateInto(runtime, pointer, MemoryKind::Device, bytes);
    if (Allocation* buffer = runtime.device.memory.containing(addressOf(*pointer))) {
      buffer->pitch = *pitch;
      buffer->rowBytes = rowBytes;
    }
  });
}

cudaError_t cudaMallocAsync(void** pointer, size_t bytes, cudaStream_t stream) {
  return runApiCall([&](Runtime& runtime) {
    forbidInGraph(runtime, stream);
    // The pool would reuse what earlier calls have freed.
    if (bytes > freeDeviceBytes(runtime.device)) runtime.synchronize(runtime.stream(stream));
    allocateInto(runtime, pointer, MemoryKind::Device, bytes);
    // The buffer exists from this point of its stream on, so other streams must wait for that too.
    const auto arrive = [&runtime, address = addressOf(*pointer)](Job& job) {
      const Allocation* buffer = runtime.device.memory.containing(address);
      if (job.mayOverlap && buffer != nullptr) addRange(job.footprint, *buffer, address, buffer->bytes, true);
    };
    runtime.submit(runtime.stream(stream),
                   {WorkKind::Allocate, translatable("allocation"), currentHostPlace(), arrive, {}, bytes});
  });
}

cudaError_t cudaMallocManaged(void** pointer, size_t bytes, unsigned flags) {
  return runApiCall([&](Runtime& runtime) {
    require(flags == cudaMemAttachGlobal || flags == cudaMemAttachHost);
    allocateInto(runtime, pointer, MemoryKind::Managed, bytes);
    Allocation* buffer = runtime.device.memory.containing(addressOf(*pointer));
    if (buffer != nullptr && runtime.device.settings.counters) buffer->managedPages.startOnHost(bytes);
  });
}

cudaError_t cudaHostAlloc(void** pointer, size_t bytes, unsigned /*flags*/) {
  return runApiCall([&](Runtime& runtime) { allocateInto(runtime, pointer, MemoryKind::Pinned, bytes); });
}

cudaError_t cudaFree(void* pointer) { return freeNow(pointer, false); }

cudaError_t cudaFreeHost(void* pointer) { return freeNow(pointer, true); }

cudaError_t cudaFreeAsync(void* pointer, cudaStream_t stream) {
  return runApiCall([&](Runtime& runtime) {
    if (pointer == nullptr) return;
    forbidInGraph(runtime, stream);
    Allocation& buffer = bufferToFree(runtime, pointer, false);
    buffer.freeIsQueued = true;
    buffer.freedAt = currentHostPlace();
    const auto release = [&runtime, &buffer](Job& job) {
      if (job.mayOverlap) addRange(job.footprint, buffer, buffer.begin, buffer.bytes, true);
      runtime.device.memory.release(buffer, job.work.place);
    };
    runtime.submit(runtime.stream(stream),
                   {WorkKind::Free, translatable("call"), buffer.freedAt, release, {}, buffer.bytes});
  });
}

cudaError_t cudaHostRegister(void* pointer, size_t bytes, unsigned /*flags*/) {
  return runApiCall([&](Runtime& runtime) {
    require(bytes != 0 && isMappedOnHost(pointer));
    auto& buffers = runtime.device.memory.all();
    const auto after = buffers.lower_bound(addressOf(pointer) + bytes);
    require(after == buffers.begin() || std::prev(after)->first + std::prev(after)->second.bytes <= addressOf(pointer),
            cudaErrorHostMemoryAlreadyRegistered);
    runtime.device.memory.adopt(MemoryKind::Registered, pointer, bytes, currentHostPlace());
  });
}

cudaError_t cudaHostUnregister(void* pointer) {
  return runApiCall([&](Runtime& runtime) {
    Allocation* buffer = runtime.device.memory.containing(addressOf(pointer));
    require(buffer != nullptr && buffer->kind == MemoryKind::Registered, cudaErrorHostMemoryNotRegistered);
    runtime.synchronizeDevice();
    runtime.device.memory.release(*buffer, {});
  });
}

cudaError_t cudaHostGetDevicePointer(void** devicePointer, void* hostPointer, unsigned flags) {
  return runApiCall([&](Runtime& runtime) {
    const Allocation* buffer = runtime.device.memory.containing(addressOf(hostPointer));
    require(devicePointer != nullptr && flags == 0 && buffer != nullptr && buffer->isHostVisible());
    *devicePointer = hostPointer;
  });
}

cudaError_t cudaMemGetInfo(size_t* freeBytes, size_t* totalBytes) {
  return runApiCall([&](Runtime& runtime) {
    if (freeBytes != nullptr) *freeBytes = freeDeviceBytes(runtime.device);
    if (totalBytes != nullptr) *totalBytes = runtime.device.profile.memoryBytes;
  });
}

cudaError_t cudaMemPrefetchAsync(const void* pointer, size_t bytes, int device, cudaStream_t stream) {
  return runApiCall([&](Runtime& runtime) {
    Stream& queue = runtime.stream(stream);
    Allocation& buffer = checkHint(runtime, pointer, bytes, device);
    runtime.submit(queue, makePrefetch(runtime, buffer, addressOf(pointer), bytes, device != cudaCpuDeviceId));
  });
}

cudaError_t cudaMemAdvise(const void* pointer, size_t bytes, cudaMemoryAdvise advice, int device) {
  const bool ignoresDevice = advice == cudaMemAdviseSetReadMostly || advice == cudaMemAdviseUnsetReadMostly;
  return runApiCall([&](Runtime& runtime) { checkHint(runtime, pointer, bytes, ignoresDevice ? 0 : device); });
}

cudaError_t cudaPointerGetAttributes(cudaPointerAttributes* attributes, const void* pointer) {
  return runApiCall([&](Runtime& runtime) {
    require(attributes != nullptr);
    const Allocation* buffer = runtime.device.memory.containing(addressOf(pointer));
    void* const same = const_cast<void*>(pointer);
    if (buffer == nullptr) {
      *attributes = {cudaMemoryTypeUnregistered, cudaInvalidDeviceId, nullptr, same};
    } else if (buffer->isHostVisible()) {
      *attributes = {buffer->kind == MemoryKind::Managed ? cudaMemoryTypeManaged : cudaMemoryTypeHost, 0, same, same};
    } else {
      *attributes = {cudaMemoryTypeDevice, 0, same, nullptr};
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
