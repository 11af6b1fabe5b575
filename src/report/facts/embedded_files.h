#pragma once

#include <map>
#include <string_view>

namespace gpulab::report {

// The files under data/, by their path within it. They are compiled in, so the command works wherever it is moved.
const std::map<std::string_view, std::string_view>& embeddedFiles();

}  // namespace gpulab::report
