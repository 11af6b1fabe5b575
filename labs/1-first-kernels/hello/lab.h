#pragma once

// Prints "host: launching", then a line such as "block 1, thread 2: I am number 5" from each GPU thread, in any order,
// and then "host: done". A thread's number counts through all the blocks, from 0.
void hello(int blocks, int threadsPerBlock);
