#pragma once

#include <string>
#include <string_view>

namespace gpulab::cli {

// CLI11 has no hook for translations, so its finished messages are matched against the formats that we know.
std::string translatedParserMessage(std::string_view message);

}  // namespace gpulab::cli
