// The driver API, of which the simulator has only modules. Many programs include this by habit.
#pragma once

#include "cuda_runtime.h"
#include "gpulab_sim/driver_api.h"
