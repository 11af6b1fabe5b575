// Drop-in for CUDA programs, which often include this for what cuda_runtime.h already gives.
#pragma once

#include "cuda_runtime.h"
