#pragma once

#include <string>
#include <string_view>

#include "report/sim_report.h"
#include "report/source_files.h"

namespace gpulab::report {

// One self-contained page, with no script: findings, profiles, pictures and the stream timeline, as far as the report
// has them. `title` names the program or the lab; `failure` says what went wrong besides the findings, if anything.
std::string htmlPage(const SimReport& report, SourceFiles& sources, std::string_view title,
                     std::string_view failure = "");

}  // namespace gpulab::report
