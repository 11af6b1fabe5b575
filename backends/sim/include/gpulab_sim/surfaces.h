// Surfaces. A surface object is the address of its array's layout, so its accesses are ordinary ones, with every check.
#pragma once

#include "vector_types.h"

using cudaSurfaceObject_t = unsigned long long;

enum cudaSurfaceBoundaryMode { cudaBoundaryModeZero, cudaBoundaryModeClamp, cudaBoundaryModeTrap };

namespace gpulab_sim {

struct SurfaceLayout {
  unsigned long long texels;
  long long rowBytes, rows, layers;
};

}  // namespace gpulab_sim

#ifdef __CUDA__

namespace gpulab_sim {

// Returns null for an access that is ignored.
template <class Value>
GPULAB_DEVICE Value* texelOf(cudaSurfaceObject_t surface, long long xBytes, long long y, long long z,
                             cudaSurfaceBoundaryMode mode) {
  const SurfaceLayout layout = *reinterpret_cast<const SurfaceLayout*>(surface);
  const auto clamped = [](long long value, long long last) { return value < 0 ? 0 : value > last ? last : value; };
  const long long insideX = clamped(xBytes, layout.rowBytes - sizeof(Value)), insideY = clamped(y, layout.rows - 1),
                  insideZ = clamped(z, layout.layers - 1);
  if (insideX != xBytes || insideY != y || insideZ != z) {
    if (mode == cudaBoundaryModeZero) return nullptr;
    if (mode == cudaBoundaryModeTrap)
      __assertfail("the coordinates lie inside the surface, with x in bytes", "", 0, "", sizeof(char));
  }
  return reinterpret_cast<Value*>(layout.texels + (insideZ * layout.rows + insideY) * layout.rowBytes + insideX);
}

}  // namespace gpulab_sim

#define GPULAB_SURFACE(shape, y, z, ...)                                                        \
  template <class Value>                                                                        \
  GPULAB_DEVICE void surf##shape##read(Value* value, cudaSurfaceObject_t surface, __VA_ARGS__,  \
                                       cudaSurfaceBoundaryMode mode = cudaBoundaryModeTrap) {   \
    const Value* texel = gpulab_sim::texelOf<Value>(surface, xBytes, y, z, mode);               \
    *value = texel != nullptr ? *texel : Value{};                                               \
  }                                                                                             \
  template <class Value>                                                                        \
  GPULAB_DEVICE Value surf##shape##read(cudaSurfaceObject_t surface, __VA_ARGS__,               \
                                        cudaSurfaceBoundaryMode mode = cudaBoundaryModeTrap) {  \
    const Value* texel = gpulab_sim::texelOf<Value>(surface, xBytes, y, z, mode);               \
    return texel != nullptr ? *texel : Value{};                                                 \
  }                                                                                             \
  template <class Value>                                                                        \
  GPULAB_DEVICE void surf##shape##write(Value value, cudaSurfaceObject_t surface, __VA_ARGS__,  \
                                        cudaSurfaceBoundaryMode mode = cudaBoundaryModeTrap) {  \
    if (Value* texel = gpulab_sim::texelOf<Value>(surface, xBytes, y, z, mode)) *texel = value; \
  }
GPULAB_SURFACE(1D, 0, 0, int xBytes)
GPULAB_SURFACE(2D, y, 0, int xBytes, int y)
GPULAB_SURFACE(3D, y, z, int xBytes, int y, int z)
GPULAB_SURFACE(1DLayered, 0, layer, int xBytes, int layer)
GPULAB_SURFACE(2DLayered, y, layer, int xBytes, int y, int layer)
#undef GPULAB_SURFACE

#endif
