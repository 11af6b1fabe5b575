#pragma once

#include <gpu/runtime.h>
#include <hip/hip_fp16.h>
