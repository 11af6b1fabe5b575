// Drop-in for CUDA programs.
#pragma once

#include "cuda_runtime.h"
// HIP's header needs the runtime first.
#include <hip/hip_complex.h>

using cuComplex = hipFloatComplex;
using cuFloatComplex = hipFloatComplex;
using cuDoubleComplex = hipDoubleComplex;

#define make_cuComplex make_hipFloatComplex
#define make_cuFloatComplex make_hipFloatComplex
#define cuCrealf hipCrealf
#define cuCimagf hipCimagf
#define cuCabsf hipCabsf
#define cuConjf hipConjf
#define cuCaddf hipCaddf
#define cuCsubf hipCsubf
#define cuCmulf hipCmulf
#define cuCdivf hipCdivf

#define make_cuDoubleComplex make_hipDoubleComplex
#define cuCreal hipCreal
#define cuCimag hipCimag
#define cuCabs hipCabs
#define cuConj hipConj
#define cuCadd hipCadd
#define cuCsub hipCsub
#define cuCmul hipCmul
#define cuCdiv hipCdiv
