// A Phrase in JSON. Verbatim text is a plain string, and any other phrase an object with its format and arguments.
#pragma once

#include <nlohmann/json_fwd.hpp>

#include "base/language/phrase.h"

namespace gpulab {

void to_json(nlohmann::json& json, const Phrase& phrase);
// Gives an empty phrase for JSON of any other shape.
void from_json(const nlohmann::json& json, Phrase& phrase);

}  // namespace gpulab
