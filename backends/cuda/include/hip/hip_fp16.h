// Drop-in for HIP programs.
#pragma once

#include <gpu/half.h>
