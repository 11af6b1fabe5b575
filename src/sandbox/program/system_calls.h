#pragma once

namespace gpulab::sandbox {

// From now on this process and its children can make only the system calls that compilers and GPU programs need. They
// cannot connect to anything, signal or trace anything outside, leave their process group, or make namespaces.
void restrictSystemCalls();

}  // namespace gpulab::sandbox
