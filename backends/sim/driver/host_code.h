// Makes an object of a source file, with its device code embedded, and links objects to the simulator.
#pragma once

#include "driver/device_code.h"

namespace gpulab::sim {

CompileResult compileObject(const Toolchain& toolchain, const report::ObjectRequest& request, bool withColors);

// `inputs` are objects and the linker's flags.
CompileResult linkProgram(const Toolchain& toolchain, const Path& program, Flags inputs);

}  // namespace gpulab::sim
