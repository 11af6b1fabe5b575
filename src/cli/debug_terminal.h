// The debugger in a terminal. It reads gdb's commands from standard input.
#pragma once

#include "course/debug/debug_session.h"

namespace gpulab::cli {

// Returns the program's exit status if it has ended, and otherwise 0.
int debugInTerminal(const course::DebugRequest& request);

}  // namespace gpulab::cli
