// Drop-in: hipBLAS, where ROCm had it before version 6.
#pragma once

#include "hipblas/hipblas.h"
