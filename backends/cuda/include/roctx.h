// Drop-in: roctx, where ROCm had it before version 5.
#pragma once

#include "roctracer/roctx.h"
