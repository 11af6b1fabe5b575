// Many programs include this header. The parts that the simulator supports are in cuda_runtime.h.
#pragma once

#include "cuda_runtime.h"
