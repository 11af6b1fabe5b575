// Thrust includes this and uses nothing of it. The runtime has the occupancy functions.
#pragma once

#include "cuda_runtime.h"
