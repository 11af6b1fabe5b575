#include "schema/phrase_json.h"

#include <cmath>
#include <nlohmann/json.hpp>

namespace gpulab {
namespace {

nlohmann::json argumentJson(const Phrase::Argument& argument) {
  // JSON has no infinity and no NaN.
  if (const double* real = std::get_if<double>(&argument); real != nullptr && !std::isfinite(*real)) {
    return {{"real", fmt::to_string(*real)}};
  }
  return std::visit([](const auto& value) { return nlohmann::json(value); }, argument);
}

std::string stringIn(const nlohmann::json& object, const char* key) {
  return object.contains(key) && object[key].is_string() ? object[key].get<std::string>() : "";
}

Phrase::Argument argumentFrom(const nlohmann::json& json) {
  if (json.is_string()) return json.get<std::string>();
  if (json.is_number_unsigned()) return json.get<std::uint64_t>();
  if (json.is_number_integer()) return json.get<std::int64_t>();
  if (json.is_number_float()) return json.get<double>();
  if (json.contains("real")) return std::strtod(stringIn(json, "real").c_str(), nullptr);
  return json.get<Phrase>();
}

}  // namespace

void to_json(nlohmann::json& json, const Phrase& phrase) {
  if (phrase.empty() || phrase.verbatim() != nullptr) {
    json = phrase.text();
    return;
  }
  json = {{phrase.isCount ? "count_of" : "en", phrase.english}};
  if (!phrase.chinese.empty()) json["zh"] = phrase.chinese;
  for (const Phrase::Argument& argument : phrase.arguments) json["with"].push_back(argumentJson(argument));
}

void from_json(const nlohmann::json& json, Phrase& phrase) {
  phrase = json.is_string() ? Phrase(json.get<std::string>()) : Phrase();
  if (!json.is_object()) return;
  phrase.isCount = json.contains("count_of");
  phrase.english = stringIn(json, phrase.isCount ? "count_of" : "en");
  phrase.chinese = stringIn(json, "zh");
  if (!json.contains("with")) return;
  for (const nlohmann::json& argument : json["with"]) phrase.arguments.push_back(argumentFrom(argument));
}

}  // namespace gpulab
