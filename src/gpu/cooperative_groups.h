// The namespace cooperative_groups. Every backend has thread_block, grid_group, coalesced_threads, and
// tiled_partition with its shuffles, for tiles of up to 32 threads.
#pragma once

#include <gpu/backend/cooperative_groups.h>
#include <gpu/runtime.h>
