// Everything that nvcc declares implicitly in a .cu file. A plain C++ file gets only the attributes and vector types.
#pragma once

#include "attributes.h"
#include "vector_types.h"

#ifdef __CUDA__
// Comes first: it declares device overloads that must precede the standard library's own.
#include "math_library.h"
// The rest, in any order.
#include "atomics.h"
#include "c_library.h"
#include "integer_intrinsics.h"
#include "memory_intrinsics.h"
#include "texture_fetch.h"
#include "thread_indices.h"
#include "unsupported_fetch.h"
#include "warp_intrinsics.h"
#endif
// Its device functions need those above.
#include "surfaces.h"

using cudaTextureObject_t = unsigned long long;
