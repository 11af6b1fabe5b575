// Arrays, texture objects and surface objects.
#include <algorithm>

#include "api/make_work.h"
#include "base/language/language.h"
#include "gpulab_sim/surfaces.h"

using namespace gpulab;
using namespace gpulab::sim;

namespace {

constexpr std::size_t texturePitchAlignment = 32;

TextureArray& arrayBehind(Runtime& runtime, cudaArray_const_t array) {
  return runtime.lookUp(runtime.arrays, const_cast<cudaArray_t>(array), translatable("array"));
}

Strided inArray(Runtime& runtime, cudaArray_const_t array, std::size_t columnBytes, std::size_t row) {
  const TextureArray& texels = arrayBehind(runtime, array);
  return {texels.texels + row * texels.rowBytes() + columnBytes, texels.rowBytes(), 0};
}

void setFormat(Texture& texture, const cudaChannelFormatDesc& format) {
  const std::array bits{format.x, format.y, format.z, format.w};
  texture.channelBytes = format.x / 8;
  texture.channelCount = static_cast<int>(std::ranges::count(bits, format.x));
  const bool hasWidth = format.x == 32 || format.x == 16 || (format.x == 8 && format.f != cudaChannelFormatKindFloat);
  require(hasWidth && format.f != cudaChannelFormatKindNone && texture.channelCount != 3 &&
              texture.channelCount + std::ranges::count(bits, 0) == 4,
          cudaErrorInvalidChannelDescriptor);
  texture.channel = static_cast<Texture::Channel>(format.f);
}

TextureObject describeResource(Runtime& runtime, const cudaResourceDesc& resource) {
  TextureObject object;
  Texture& texture = object.texture;
  if (resource.resType == cudaResourceTypeArray) {
    const TextureArray& array = arrayBehind(runtime, resource.res.array.array);
    setFormat(texture, array.format);
    object.texels = array.texels;
    texture.extent = {array.extent.width, array.extent.height, array.extent.depth};
    texture.rowBytes = array.rowBytes();
  } else if (resource.resType == cudaResourceTypeLinear) {
    const auto& linear = resource.res.linear;
    setFormat(texture, linear.desc);
    object.texels = addressOf(linear.devPtr);
    // CUDA accepts a size that goes beyond the buffer.
    const auto buffer = bufferAt(runtime, object.texels);
    texture.rowBytes =
        buffer ? std::min(linear.sizeInBytes, buffer->begin + buffer->bytes - object.texels) : linear.sizeInBytes;
    texture.extent[0] = texture.rowBytes / (texture.channelBytes * texture.channelCount);
  } else {
    const auto& pitched = resource.res.pitch2D;
    require(resource.resType == cudaResourceTypePitch2D);
    if (pitched.pitchInBytes % texturePitchAlignment != 0) {
      runtime.fail(cudaErrorInvalidValue, FindingKind::invalidCall,
                   phrase("a texture's pitch must be a multiple of {} bytes, and this one is {}", texturePitchAlignment,
                          pitched.pitchInBytes),
                   phrase("allocate the image with cudaMallocPitch, and use the pitch that it gives"));
    }
    setFormat(texture, pitched.desc);
    object.texels = addressOf(pitched.devPtr);
    texture.extent = {pitched.width, pitched.height, 1};
    texture.rowBytes = pitched.pitchInBytes;
  }
  return object;
}

void warnOfReplacedModes(Runtime& runtime, const cudaTextureDesc& sampling, bool isLinearMemory) {
  const auto uses = [&](cudaTextureAddressMode mode) { return sampling.addressMode[0] == mode; };
  if (isLinearMemory && sampling.filterMode == cudaFilterModeLinear) {
    runtime.warn(FindingKind::invalidCall, phrase("CUDA ignores the linear filter of a texture on linear memory"),
                 phrase("put the texture on an array or on pitched memory"));
  }
  if (isLinearMemory || sampling.normalizedCoords != 0 || (!uses(cudaAddressModeWrap) && !uses(cudaAddressModeMirror)))
    return;
  // Wrapping is also what a description of zeros asks for.
  runtime.warn(
      FindingKind::invalidCall, phrase("this texture clamps: it can wrap or mirror only with normalised coordinates"),
      phrase("set normalizedCoords to 1 and divide each coordinate by the size, or ask for cudaAddressModeClamp"),
      uses(cudaAddressModeWrap) ? Evidence::wrapMode : Evidence::none);
}

void setSampling(Runtime& runtime, Texture& texture, const cudaTextureDesc& sampling, bool isLinearMemory) {
  for (std::size_t axis = 0; axis < texture.addressing.size(); ++axis) {
    texture.addressing[axis] = static_cast<Texture::Addressing>(sampling.addressMode[axis] & 3);
  }
  std::ranges::copy(sampling.borderColor, texture.border.begin());
  const bool holdsIntegers = texture.channel != Texture::Channel::floatingPoint;
  texture.linearFilter = sampling.filterMode == cudaFilterModeLinear && !isLinearMemory;
  texture.normalizedCoordinates = sampling.normalizedCoords != 0;
  texture.readAsNormalizedFloat = sampling.readMode == cudaReadModeNormalizedFloat;
  if (texture.readAsNormalizedFloat && (!holdsIntegers || texture.channelBytes == 4)) {
    runtime.fail(cudaErrorInvalidNormSetting, FindingKind::invalidCall,
                 phrase("only integers of 8 or 16 bits can be read as normalised floats"),
                 phrase("use cudaReadModeElementType"));
  }
  if (texture.linearFilter && holdsIntegers && !texture.readAsNormalizedFloat) {
    runtime.fail(cudaErrorInvalidFilterSetting, FindingKind::invalidCall,
                 phrase("a texture that gives integers cannot filter them"),
                 phrase("use cudaFilterModePoint, or read floats with cudaReadModeNormalizedFloat"));
  }
  warnOfReplacedModes(runtime, sampling, isLinearMemory);
}

}  // namespace

cudaError_t cudaMalloc3DArray(cudaArray_t* array, const cudaChannelFormatDesc* format, cudaExtent extent,
                              unsigned flags) {
  return runApiCall([&](Runtime& runtime) {
    require(array != nullptr && format != nullptr && extent.width != 0 &&
            std::max({extent.width, extent.height, extent.depth}) <= 1 << 17);
    Texture checked;
    setFormat(checked, *format);
    TextureArray texels{0,
                        *format,
                        {extent.width, std::max<size_t>(extent.height, 1), std::max<size_t>(extent.depth, 1)},
                        extent,
                        flags};
    const std::size_t bytes = texels.rowBytes() * texels.extent.height * texels.extent.depth;
    texels.texels = runtime.device(operation::Allocate{
        .kind = MemoryKind::array, .bytes = bytes, .place = currentHostPlace(), .device = Runtime::currentDevice});
    *array = runtime.arrays.add(texels);
  });
}

cudaError_t cudaFreeArray(cudaArray_t array) {
  return runApiCall([&](Runtime& runtime) {
    if (array == nullptr) return;
    const TextureArray freed = arrayBehind(runtime, array);
    runtime.forbidDuringAnyCapture();
    for (const Address buffer : {freed.texels, freed.surface}) {
      if (buffer != 0) runtime.device(operation::Free{MemoryKind::array, buffer, currentHostPlace()});
    }
    runtime.arrays.objects.erase(array);
  });
}

cudaError_t cudaArrayGetInfo(cudaChannelFormatDesc* format, cudaExtent* extent, unsigned* flags, cudaArray_t array) {
  return runApiCall([&](Runtime& runtime) {
    const TextureArray& described = arrayBehind(runtime, array);
    if (format != nullptr) *format = described.format;
    if (extent != nullptr) *extent = described.requestedExtent;
    if (flags != nullptr) *flags = described.flags;
  });
}

cudaError_t cudaGetChannelDesc(cudaChannelFormatDesc* format, cudaArray_const_t array) {
  return runApiCall([&](Runtime& runtime) { *format = arrayBehind(runtime, array).format; });
}

cudaError_t cudaMemcpy2DToArray(cudaArray_t to, size_t columnBytes, size_t row, const void* from, size_t fromPitch,
                                size_t rowBytes, size_t rows, cudaMemcpyKind kind) {
  return runApiCall([&](Runtime& runtime) {
    runCopy(runtime,
            {inArray(runtime, to, columnBytes, row), {addressOf(from), fromPitch, 0}, {rowBytes, rows, 1}, kind});
  });
}

cudaError_t cudaMemcpy2DFromArray(void* to, size_t toPitch, cudaArray_const_t from, size_t columnBytes, size_t row,
                                  size_t rowBytes, size_t rows, cudaMemcpyKind kind) {
  return runApiCall([&](Runtime& runtime) {
    runCopy(runtime,
            {{addressOf(to), toPitch, 0}, inArray(runtime, from, columnBytes, row), {rowBytes, rows, 1}, kind});
  });
}

cudaError_t cudaMemcpyToArray(cudaArray_t to, size_t columnBytes, size_t row, const void* from, size_t bytes,
                              cudaMemcpyKind kind) {
  return cudaMemcpy2DToArray(to, columnBytes, row, from, bytes, bytes, 1, kind);
}

cudaError_t cudaMemcpyFromArray(void* to, cudaArray_const_t from, size_t columnBytes, size_t row, size_t bytes,
                                cudaMemcpyKind kind) {
  return cudaMemcpy2DFromArray(to, bytes, from, columnBytes, row, bytes, 1, kind);
}

cudaError_t cudaCreateSurfaceObject(cudaSurfaceObject_t* surface, const cudaResourceDesc* resource) {
  return runApiCall([&](Runtime& runtime) {
    require(surface != nullptr && resource != nullptr && resource->resType == cudaResourceTypeArray);
    TextureArray& array = arrayBehind(runtime, resource->res.array.array);
    if (array.surface == 0) {
      const auto count = [](std::size_t size) { return static_cast<long long>(size); };
      const gpulab_sim::SurfaceLayout layout{array.texels, count(array.rowBytes()), count(array.extent.height),
                                             count(array.extent.depth)};
      array.surface = runtime.device(
          operation::Allocate{.kind = MemoryKind::array, .bytes = sizeof layout, .device = Runtime::currentDevice});
      // No stream has this copy, so that it waits for nothing.
      const CopyWork copy{{array.surface}, {addressOf(&layout)}, {sizeof layout}};
      runtime.wait({runtime.enqueue({{copy, {}, Runtime::currentDevice}}).job}, Runtime::currentDevice);
    }
    *surface = array.surface;
  });
}

// The layout belongs to the array.
cudaError_t cudaDestroySurfaceObject(cudaSurfaceObject_t /*surface*/) {
  return runApiCall([](Runtime&) {});
}

cudaError_t cudaCreateTextureObject(cudaTextureObject_t* texture, const cudaResourceDesc* resource,
                                    const cudaTextureDesc* sampling, const cudaResourceViewDesc* /*view*/) {
  return runApiCall([&](Runtime& runtime) {
    static cudaTextureObject_t lastHandle = 0;
    require(texture != nullptr && resource != nullptr && sampling != nullptr);
    TextureObject object = describeResource(runtime, *resource);
    setSampling(runtime, object.texture, *sampling, resource->resType == cudaResourceTypeLinear);
    if (resource->resType == cudaResourceTypeArray &&
        (arrayBehind(runtime, resource->res.array.array).flags & cudaArrayCubemap) != 0) {
      object.texture.normalizedCoordinates = true;
      object.texture.addressing.fill(Texture::Addressing::clamp);
    }
    runtime.device(operation::SetTexture{lastHandle + 1, object.texels, object.texture});
    *texture = ++lastHandle;
  });
}

// Programs often destroy a texture right after the launch that reads it, and on a GPU that usually works. So this runs
// the queued work first.
cudaError_t cudaDestroyTextureObject(cudaTextureObject_t texture) {
  return runApiCall([&](Runtime& runtime) {
    runtime.synchronizeDevice();
    runtime.device(operation::SetTexture{texture});
  });
}
