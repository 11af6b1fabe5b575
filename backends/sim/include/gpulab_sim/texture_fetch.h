// Reading a texture object in device code.
#pragma once

#include "vector_types.h"

using cudaTextureObject_t = unsigned long long;

namespace gpulab_sim {

template <class Value, bool IsVector = __is_class(Value)>
struct ChannelOf {
  using Type = Value;
};
template <class Value>
struct ChannelOf<Value, true> {
  using Type = decltype(Value::x);
};

template <class Channel>
GPULAB_DEVICE Channel channelFromBits(unsigned bits) {
  if constexpr (__is_floating_point(Channel)) {
    return __builtin_bit_cast(float, bits);
  } else {
    return static_cast<Channel>(bits);
  }
}

template <class Value>
GPULAB_DEVICE Value texelFromBits(unsigned x, unsigned y, unsigned z, unsigned w) {
  using Channel = typename ChannelOf<Value>::Type;
  if constexpr (sizeof(Value) == sizeof(Channel)) {
    return Value{channelFromBits<Channel>(x)};
  } else if constexpr (sizeof(Value) == 2 * sizeof(Channel)) {
    return {channelFromBits<Channel>(x), channelFromBits<Channel>(y)};
  } else {
    return {channelFromBits<Channel>(x), channelFromBits<Channel>(y), channelFromBits<Channel>(z),
            channelFromBits<Channel>(w)};
  }
}

}  // namespace gpulab_sim

#define GPULAB_TEX(opcode, coordinates, ...)                               \
  asm volatile("tex." opcode " {%0, %1, %2, %3}, [%4, {" coordinates "}];" \
               : "=r"(red), "=r"(green), "=r"(blue), "=r"(alpha)           \
               : "l"(texture), __VA_ARGS__)

#define GPULAB_RETURN_TEXEL(geometry, coordinateType, ...)       \
  using Channel = typename gpulab_sim::ChannelOf<Value>::Type;   \
  unsigned red, green, blue, alpha;                              \
  if constexpr (__is_floating_point(Channel)) {                  \
    GPULAB_TEX(geometry ".v4.f32." coordinateType, __VA_ARGS__); \
  } else if constexpr (static_cast<Channel>(-1) < 0) {           \
    GPULAB_TEX(geometry ".v4.s32." coordinateType, __VA_ARGS__); \
  } else {                                                       \
    GPULAB_TEX(geometry ".v4.u32." coordinateType, __VA_ARGS__); \
  }                                                              \
  return gpulab_sim::texelFromBits<Value>(red, green, blue, alpha)

template <class Value>
GPULAB_DEVICE Value tex1Dfetch(cudaTextureObject_t texture, int index) {
  GPULAB_RETURN_TEXEL("1d", "s32", "%5", "r"(index));
}

template <class Value>
GPULAB_DEVICE Value tex1D(cudaTextureObject_t texture, float x) {
  GPULAB_RETURN_TEXEL("1d", "f32", "%5", "f"(x));
}

template <class Value>
GPULAB_DEVICE Value tex2D(cudaTextureObject_t texture, float x, float y) {
  GPULAB_RETURN_TEXEL("2d", "f32", "%5, %6", "f"(x), "f"(y));
}

// PTX has no vectors of three, so the last coordinate is repeated here and in tex2DLayered.
template <class Value>
GPULAB_DEVICE Value tex3D(cudaTextureObject_t texture, float x, float y, float z) {
  GPULAB_RETURN_TEXEL("3d", "f32", "%5, %6, %7, %7", "f"(x), "f"(y), "f"(z));
}

template <class Value>
GPULAB_DEVICE Value tex1DLayered(cudaTextureObject_t texture, float x, int layer) {
  GPULAB_RETURN_TEXEL("a1d", "f32", "%5, %6", "r"(layer), "f"(x));
}

template <class Value>
GPULAB_DEVICE Value tex2DLayered(cudaTextureObject_t texture, float x, float y, int layer) {
  GPULAB_RETURN_TEXEL("a2d", "f32", "%5, %6, %7, %7", "r"(layer), "f"(x), "f"(y));
}

// A cube map is six layers. The coordinate of the greatest magnitude chooses one.
template <class Value>
GPULAB_DEVICE Value texCubemapLayered(cudaTextureObject_t texture, float x, float y, float z, int layer) {
  const float sizeX = __builtin_fabsf(x), sizeY = __builtin_fabsf(y), sizeZ = __builtin_fabsf(z);
  const int axis = sizeZ >= sizeX && sizeZ >= sizeY ? 2 : sizeY >= sizeX ? 1 : 0;
  const float major = axis == 0 ? x : axis == 1 ? y : z, size = __builtin_fabsf(major);
  const float across = axis == 0 ? -z / major : x / (axis == 1 ? size : major);
  const float down = axis == 1 ? z / major : -y / size;
  return tex2DLayered<Value>(texture, (across + 1) / 2, (down + 1) / 2, 6 * layer + 2 * axis + (major < 0 ? 1 : 0));
}

template <class Value>
GPULAB_DEVICE Value texCubemap(cudaTextureObject_t texture, float x, float y, float z) {
  return texCubemapLayered<Value>(texture, x, y, z, 0);
}

#define GPULAB_FETCH_THROUGH_POINTER(name)                                                         \
  template <class Value, class... Coordinates>                                                     \
  GPULAB_DEVICE void name(Value* texel, cudaTextureObject_t texture, Coordinates... coordinates) { \
    *texel = name<Value>(texture, coordinates...);                                                 \
  }
GPULAB_FETCH_THROUGH_POINTER(tex1Dfetch)
GPULAB_FETCH_THROUGH_POINTER(tex1D)
GPULAB_FETCH_THROUGH_POINTER(tex2D)
GPULAB_FETCH_THROUGH_POINTER(tex3D)
GPULAB_FETCH_THROUGH_POINTER(tex1DLayered)
GPULAB_FETCH_THROUGH_POINTER(tex2DLayered)
GPULAB_FETCH_THROUGH_POINTER(texCubemap)
GPULAB_FETCH_THROUGH_POINTER(texCubemapLayered)

#undef GPULAB_FETCH_THROUGH_POINTER
#undef GPULAB_RETURN_TEXEL
#undef GPULAB_TEX
