#pragma once

#include <string>
#include <string_view>

#include "report/facts/source_files.h"
#include "report/page/html.h"
#include "schema/sim_report.h"

namespace gpulab::report {

// One self-contained page, with no script: findings, profiles, pictures and the stream timeline, as far as the report
// has them. `title` names the program or the lab; `failure` says what went wrong besides the findings, if anything.
std::string htmlPage(const SimReport& report, SourceFiles& sources, std::string_view title,
                     std::string_view failure = "");

// What every page has around its own sections: the styles and the heading.
std::string wholePage(std::string_view title, std::string_view lead, const Html& links, const Html& body);

}  // namespace gpulab::report
