#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/text/palette.h"

namespace gpulab::report {

// A text of `gpulab explain`: data/topics/<language>/<name>.md, with data/examples/<name>.diff if there is one.
// The text is "# summary" and then paragraphs, among which "{example}" and "{fix}" place the code. The diff is a whole
// program, whose lines start with ' ', with '-' (in the faulty program only) or with '+' (in the fixed one only).
struct Topic {
  std::string name;
  std::string summary;
  std::vector<std::string> paragraphs;
  std::string diff;

  std::string faultyProgram() const;
  std::string fixedProgram() const;
};

// A topic that is not translated comes in English.
std::optional<Topic> findTopic(std::string_view name, std::string_view language = "en");
std::vector<Topic> allTopics(std::string_view language = "en");

// The name that a mistyped one most likely meant.
std::optional<std::string> nearestTopic(std::string_view name);

std::string topicText(const Topic& topic, const Palette& palette);
std::string topicListText(const std::vector<Topic>& topics, const Palette& palette);

}  // namespace gpulab::report
