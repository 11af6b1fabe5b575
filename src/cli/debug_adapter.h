// The debugger for an editor: the Debug Adapter Protocol on standard input and output.
#pragma once

#include "course/debug/debug_session.h"

namespace gpulab::cli {

// Fills in a request from a `launch`'s lab, which may be empty, and its files.
using DebugResolver = std::function<void(course::DebugRequest&, const std::string& lab)>;

int serveDebugAdapter(const course::DebugRequest& defaults, const DebugResolver& resolve);

}  // namespace gpulab::cli
