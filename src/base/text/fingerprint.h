#pragma once

#include <string>
#include <string_view>

namespace gpulab {

// The hash is the same in every version of gpulab. It ignores the difference between CRLF and LF.
std::string fingerprintOfText(std::string_view text);

}  // namespace gpulab
