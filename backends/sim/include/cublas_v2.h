// cuBLAS, under the name by which programs include it.
#pragma once

#include "cublas_api.h"

#define CUBLAS_V2_H_  // Programs test for this.
