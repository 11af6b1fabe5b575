#pragma once

#include <nlohmann/json_fwd.hpp>
#include <string>
#include <string_view>

#include "schema/report_lines.h"
#include "schema/sim_report.h"

namespace gpulab::report {

// Increase this when a field of the report is removed or changes its meaning.
constexpr int reportFormat = 1;

void to_json(nlohmann::json& json, Verdict verdict);
// Throws for an unknown name.
void from_json(const nlohmann::json& json, Verdict& verdict);

// Adds one of the simulator's lines. False if it is not one.
bool addJsonLine(SimReport& report, std::string_view line);

// {"format", "findings", "launches"}, and "operations" where there are any. A command may add fields of its own.
nlohmann::json toJson(const SimReport& report);
nlohmann::json toJson(const Finding& finding, Wording wording);

// The text of a report file: valid JSON, whatever bytes its strings hold.
std::string jsonText(const nlohmann::json& document);
std::string jsonText(const SimReport& report);

}  // namespace gpulab::report
