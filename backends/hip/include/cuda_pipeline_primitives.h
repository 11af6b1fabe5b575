// Drop-in for CUDA programs.
#pragma once

#include "cuda_pipeline.h"
