// NVTX's names for streams and events.
#pragma once

#include "nvToolsExt.h"
