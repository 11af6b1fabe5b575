// All that a portable GPU program needs. Half, bfloat16 and cooperative groups are slow to compile, so they have
// headers of their own.
#pragma once

#include <gpu/buffer.h>
#include <gpu/check.h>
#include <gpu/launch_bounds.h>
#include <gpu/runtime.h>
#include <gpu/timer.h>
#include <gpu/warp.h>
