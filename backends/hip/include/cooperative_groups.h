// Drop-in for CUDA programs.
#pragma once

#include <gpu/cooperative_groups.h>
