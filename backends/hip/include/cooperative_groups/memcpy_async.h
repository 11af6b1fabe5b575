// Drop-in for CUDA programs.
#pragma once

#include "../cooperative_groups.h"
// It needs the primitives of that header.
#include <gpu/plain/cuda/group_memcpy_async.h>
