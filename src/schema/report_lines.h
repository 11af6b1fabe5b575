// The lines of the simulator's report: one JSON object each, with its newline. SimReport reads them.
#pragma once

#include <string>

#include "schema/finding.h"
#include "schema/launch.h"

namespace gpulab::report {

// How a finding's phrases are written: as text in the current language, or as data that suits any language.
enum class Wording : std::uint8_t { text, data };

std::string jsonLine(const Finding& finding, Wording wording);
// A finding of a launch that is still running. It is reported again, with its count, when the launch ends.
std::string previewJsonLine(const Finding& finding);
std::string jsonLine(const Launch& launch);
std::string jsonLine(const Operation& operation);
// Source code that was compiled at run time, and so is in no file.
std::string sourceJsonLine(const std::string& file, const std::string& text);

}  // namespace gpulab::report
