// Texture functions that the simulator lacks. A program that has them still compiles, and a call gives an
// `unsupported` finding, because its name is no instruction.
#pragma once

#include "attributes.h"

#define GPULAB_UNSUPPORTED(name)                         \
  template <class Value = void, class... Arguments>      \
  GPULAB_DEVICE Value name(Arguments... /*arguments*/) { \
    asm volatile(#name ";");                             \
    return Value();                                      \
  }
GPULAB_UNSUPPORTED(tex2Dgather)
GPULAB_UNSUPPORTED(tex1DLod)
GPULAB_UNSUPPORTED(tex2DLod)
GPULAB_UNSUPPORTED(tex3DLod)
GPULAB_UNSUPPORTED(tex1DGrad)
GPULAB_UNSUPPORTED(tex2DGrad)
GPULAB_UNSUPPORTED(tex3DGrad)
#undef GPULAB_UNSUPPORTED
