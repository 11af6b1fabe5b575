#pragma once

// Halves a volume in each direction: every voxel of out is the mean of a cube of 2 x 2 x 2 voxels of in.
// out is `depth` slices of `height` rows of `width` voxels, each from 1 to 256, and in is twice that in each direction.
// Both point to device memory, and are stored slice by slice, and within a slice row by row.
void halveVolume(const float* in, float* out, int width, int height, int depth);
