// Drop-in for CUDA programs.
#pragma once

#include <gpu/half.h>
