#pragma once

// What one SM has to give.
struct Sm {
  int warpSize;
  int maxWarps;
  int maxBlocks;
  int registers;
  int sharedBytes;
};

// What one block takes. threads and registersPerThread are at least 1; sharedBytes may be 0.
struct Block {
  int threads;
  int registersPerThread;
  int sharedBytes;
};

// How many such blocks fit on the SM at once; 0 if not even one does. This runs on the host.
// A block takes whole warps, and every lane of those takes its registers. Nothing else is rounded.
int residentBlocks(Sm sm, Block block);

constexpr int radius = 8;

// out[i] = in[i - radius] + ... + in[i + radius], where an element outside the array counts as 0.
// Both point to n floats in device memory, and n is at least 1.
void windowSums(const float* in, float* out, int n);
