// Drop-in for HIP programs.
#pragma once

#include <gpu/cooperative_groups.h>
