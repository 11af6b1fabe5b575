#pragma once

#include <gpu/runtime.h>
#include <hip/hip_cooperative_groups.h>
