// Programs include this by habit; all that the simulator has of it is in the runtime header.
#pragma once

#include "cuda_runtime.h"
