// Evaluates a C expression without side effects, for one thread. As in gdb, `a[4]@8` is eight elements from a[4] on.
#pragma once

#include "observers/debugger/thread_view.h"

namespace gpulab::sim {

// Both throw DebuggerError.
SourceValue evaluate(ThreadView& view, const std::string& expression);
bool holds(ThreadView& view, const std::string& condition);

}  // namespace gpulab::sim
