// Drop-in for CUDA programs.
#pragma once

#include <gpu/plain/cuda/math_constants.h>
