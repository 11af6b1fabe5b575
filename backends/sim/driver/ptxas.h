// Asks ptxas, NVIDIA's assembler, for the registers, stack and spills of a file's kernels on sm_90.
#pragma once

#include "driver/image.h"
#include "driver/toolchain.h"
#include "schema/compile_request.h"

namespace gpulab::sim {

// Empty if there is no CUDA toolkit, or if nvcc does not compile the file.
std::vector<KernelResources> askPtxas(const Toolchain& toolchain, const report::ObjectRequest& request);

}  // namespace gpulab::sim
