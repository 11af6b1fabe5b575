// The many forms of cudaMemcpy and cudaMemset, and when each makes the host wait.
#include <set>

#include "api/host_buffers.h"
#include "api/make_work.h"
#include "base/language/language.h"

using namespace gpulab;
using namespace gpulab::sim;

namespace {

CopyWork rowsOf(Address to, std::size_t toPitch, Address from, std::size_t fromPitch, std::size_t rowBytes,
                std::size_t rows, cudaMemcpyKind kind) {
  return {{to, toPitch, 0}, {from, fromPitch, 0}, {rowBytes, rows, 1}, kind};
}

CopyWork bytesOf(Address to, Address from, std::size_t bytes, cudaMemcpyKind kind) {
  return rowsOf(to, bytes, from, bytes, bytes, 1, kind);
}

// In a default stream, a copy between two devices waits for all the work of both, and all later work waits for it.
operation::Enqueue::Result submitCopy(Runtime& runtime, Stream& stream, CopyWork copy) {
  fitToHostBlocks(runtime, copy);
  std::set<int> devices;
  for (const Address side : {copy.to.start, copy.from.start}) {
    const auto buffer = runtime.deviceCount > 1 && stream.isDefault() ? bufferAt(runtime, side) : std::nullopt;
    if (buffer && !isHostVisible(buffer->kind)) devices.insert(buffer->device);
  }
  if (devices.size() < 2) devices.clear();
  for (const int device : devices) join(stream.progress.queued, runtime.frontierOfDevice(device));
  const auto queued = runtime.submit(stream, {copy, currentHostPlace()});
  for (const int device : devices) runtime.contexts[device].lastPeerCopy = {queued.job};
  return queued;
}

// A copy to pageable memory has finished when the call returns, even the asynchronous one.
void queueCopy(Runtime& runtime, CopyWork copy, cudaStream_t handle) {
  Stream& stream = runtime.stream(handle);
  copy.isStaged = !stream.progress.isCapturing();
  if (submitCopy(runtime, stream, copy).writesPageableMemory) runtime.synchronize(stream);
}

template <class Number>
void warnOfFillValue(Runtime& runtime, Number value) {
  runtime.warn(FindingKind::invalidCopy,
               phrase("cudaMemset is given {}, but it sets each byte, and not each element", value),
               phrase("for any value but 0, fill the array in a kernel, or copy it from the host"));
}

// Only the lowest byte of the value is used. One whose bytes are all equal, such as -1, was meant that way.
void warnOfWideFillValue(Runtime& runtime, int value) {
  const auto bits = static_cast<unsigned>(value);
  if ((value >= -128 && value <= 255) || bits == (bits & 0xff) * 0x01010101 || bits == (bits & 0xff) * 0x0101) return;
  warnOfFillValue(runtime, value);
}

Strided sideOf(Runtime& runtime, cudaArray_t array, const cudaPitchedPtr& memory, const cudaPos& position) {
  if (array == nullptr) {
    const std::size_t slicePitch = memory.pitch * memory.ysize;
    return {addressOf(memory.ptr) + position.z * slicePitch + position.y * memory.pitch + position.x, memory.pitch,
            slicePitch};
  }
  const TextureArray& texels = runtime.lookUp(runtime.arrays, array, translatable("array"));
  const cudaPitchedPtr asMemory{reinterpret_cast<void*>(texels.texels), texels.rowBytes(), 0, texels.extent.height};
  return sideOf(runtime, nullptr, asMemory, {position.x * texels.texelBytes(), position.y, position.z});
}

Address inSymbol(Runtime& runtime, const void* symbol, std::size_t offset) {
  return variableBehind(runtime, symbol).begin + offset;
}

}  // namespace

namespace gpulab::sim {

// A copy from device to device does not block the host, even with the synchronous cudaMemcpy.
void runCopy(Runtime& runtime, const CopyWork& copy) {
  Stream& stream = runtime.stream(nullptr);
  const auto queued = submitCopy(runtime, stream, copy);
  if (!queued.staysOnDevice) runtime.synchronize(stream);
  if (queued.uploadsPageableMemory && stream.isDefault())
    runtime.context().landingCopy = {copy.to.start, spanOf(copy.to, copy.extent), currentHostPlace()};
}

Work makeFill(const cudaMemsetParams& fill) {
  const Extent extent{fill.width * fill.elementSize, fill.height};
  return {FillWork{{addressOf(fill.dst), fill.pitch}, extent, fill.value, fill.elementSize}, currentHostPlace()};
}

CopyWork copyFrom(Runtime& runtime, const cudaMemcpy3DParms& parameters) {
  CopyWork copy{sideOf(runtime, parameters.dstArray, parameters.dstPtr, parameters.dstPos),
                sideOf(runtime, parameters.srcArray, parameters.srcPtr, parameters.srcPos),
                {parameters.extent.width, parameters.extent.height, parameters.extent.depth},
                parameters.kind};
  if (cudaArray_t array = parameters.dstArray != nullptr ? parameters.dstArray : parameters.srcArray) {
    copy.extent.rowBytes *= runtime.lookUp(runtime.arrays, array, translatable("array")).texelBytes();
  }
  return copy;
}

}  // namespace gpulab::sim

cudaError_t cudaMemcpy(void* to, const void* from, size_t bytes, cudaMemcpyKind kind) {
  return cudaMemcpy2D(to, bytes, from, bytes, bytes, 1, kind);
}

cudaError_t cudaMemcpyAsync(void* to, const void* from, size_t bytes, cudaMemcpyKind kind, cudaStream_t stream) {
  return cudaMemcpy2DAsync(to, bytes, from, bytes, bytes, 1, kind, stream);
}

cudaError_t cudaMemcpy2D(void* to, size_t toPitch, const void* from, size_t fromPitch, size_t rowBytes, size_t rows,
                         cudaMemcpyKind kind) {
  return runApiCall([&](Runtime& runtime) {
    runCopy(runtime, rowsOf(addressOf(to), toPitch, addressOf(from), fromPitch, rowBytes, rows, kind));
  });
}

cudaError_t cudaMemcpy2DAsync(void* to, size_t toPitch, const void* from, size_t fromPitch, size_t rowBytes,
                              size_t rows, cudaMemcpyKind kind, cudaStream_t stream) {
  return runApiCall([&](Runtime& runtime) {
    queueCopy(runtime, rowsOf(addressOf(to), toPitch, addressOf(from), fromPitch, rowBytes, rows, kind), stream);
  });
}

cudaError_t cudaMemcpy3D(const cudaMemcpy3DParms* copy) {
  return runApiCall([&](Runtime& runtime) { runCopy(runtime, copyFrom(runtime, *copy)); });
}

cudaError_t cudaMemcpy3DAsync(const cudaMemcpy3DParms* copy, cudaStream_t stream) {
  return runApiCall([&](Runtime& runtime) { queueCopy(runtime, copyFrom(runtime, *copy), stream); });
}

cudaError_t cudaMemcpyToSymbol(const void* symbol, const void* from, size_t bytes, size_t offset, cudaMemcpyKind kind) {
  return runApiCall([&](Runtime& runtime) {
    runCopy(runtime, bytesOf(inSymbol(runtime, symbol, offset), addressOf(from), bytes, kind));
  });
}

cudaError_t cudaMemcpyToSymbolAsync(const void* symbol, const void* from, size_t bytes, size_t offset,
                                    cudaMemcpyKind kind, cudaStream_t stream) {
  return runApiCall([&](Runtime& runtime) {
    queueCopy(runtime, bytesOf(inSymbol(runtime, symbol, offset), addressOf(from), bytes, kind), stream);
  });
}

cudaError_t cudaMemcpyFromSymbol(void* to, const void* symbol, size_t bytes, size_t offset, cudaMemcpyKind kind) {
  return runApiCall([&](Runtime& runtime) {
    runCopy(runtime, bytesOf(addressOf(to), inSymbol(runtime, symbol, offset), bytes, kind));
  });
}

cudaError_t cudaMemcpyFromSymbolAsync(void* to, const void* symbol, size_t bytes, size_t offset, cudaMemcpyKind kind,
                                      cudaStream_t stream) {
  return runApiCall([&](Runtime& runtime) {
    queueCopy(runtime, bytesOf(addressOf(to), inSymbol(runtime, symbol, offset), bytes, kind), stream);
  });
}

cudaError_t cudaMemset2DAsync(void* pointer, size_t pitch, int byte, size_t rowBytes, size_t rows,
                              cudaStream_t stream) {
  return runApiCall([&](Runtime& runtime) {
    warnOfWideFillValue(runtime, byte);
    runtime.submit(runtime.stream(stream), makeFill({pointer, pitch, static_cast<unsigned>(byte), 1, rowBytes, rows}));
  });
}

// The synchronous form blocks the host only if the memory is pinned or managed.
cudaError_t cudaMemset2D(void* pointer, size_t pitch, int byte, size_t rowBytes, size_t rows) {
  return runApiCall([&](Runtime& runtime) {
    warnOfWideFillValue(runtime, byte);
    const Work work = makeFill({pointer, pitch, static_cast<unsigned>(byte), 1, rowBytes, rows});
    if (!runtime.submit(runtime.stream(nullptr), work).staysOnDevice) runtime.synchronize(runtime.stream(nullptr));
  });
}

void gpulabSimCheckFillValue(double value) {
  if (value == 0) return;
  runApiCall([&](Runtime& runtime) { warnOfFillValue(runtime, value); });
}

cudaError_t gpulabSimFill(const cudaMemsetParams* fill, cudaStream_t stream) {
  return runApiCall([&](Runtime& runtime) { runtime.submit(runtime.stream(stream), makeFill(*fill)); });
}

cudaError_t cudaMemset(void* pointer, int byte, size_t bytes) { return cudaMemset2D(pointer, bytes, byte, bytes, 1); }

cudaError_t cudaMemsetAsync(void* pointer, int byte, size_t bytes, cudaStream_t stream) {
  return cudaMemset2DAsync(pointer, bytes, byte, bytes, 1, stream);
}
