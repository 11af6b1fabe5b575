// Many programs include this beside cufft.h and use nothing of it. Its callbacks and multi-GPU plans are not simulated.
#pragma once

#include "cufft.h"
