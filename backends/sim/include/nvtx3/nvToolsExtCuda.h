// NVTX's names for the driver's objects.
#pragma once

#include "nvToolsExt.h"
