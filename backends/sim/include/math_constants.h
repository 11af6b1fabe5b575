#pragma once

#include <gpu/plain/cuda/math_constants.h>
