// Drop-in: roctx, where ROCm has it from version 6.2 on.
#pragma once

#include "../roctracer/roctx.h"
