// NVTX, where CUDA had it before version 13.
#pragma once

#include "nvtx3/nvToolsExt.h"
