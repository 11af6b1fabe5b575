#pragma once

// A ring of n cells, each 0 or 1. In one step every cell becomes left ^ (itself | right), where left and right are its
// neighbours on the ring. `end` gets the ring that `start` has become after `steps` steps, each a launch of its own.
// All three point to n bytes of device memory, and `spare` is yours to use. n is at least 1, and steps may be 0.
void evolve(const unsigned char* start, unsigned char* end, unsigned char* spare, int n, int steps);
