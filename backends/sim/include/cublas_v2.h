// cuBLAS, under the name by which programs include it.
#pragma once

#include "cublas_api.h"
