#include "classroom/intake/unsure_answer.h"

#include <algorithm>

#include "base/language/language.h"
#include "base/text/words.h"

namespace gpulab::classroom {

LabScore allowingForOtherFiles(LabScore score, const Answer& answer, const std::vector<LabScore>& alternatives) {
  if (!score.points) return score;
  if (!answer.mayBeIn.empty()) {
    return {.reason = tr("No answer was found, but it may be in {}. Send it as a .cu file with the lab's name, or ask "
                         "your teacher.",
                         answer.mayBeIn)};
  }
  auto shown = [](const LabScore& each) { return each.points ? pointsText(*each.points) : "?"; };
  bool allTried = alternatives.size() == answer.alternatives.size();
  if (allTried && std::ranges::count(alternatives, shown(score), shown) == std::ssize(alternatives)) return score;

  std::string earned = fmt::format("{}: {}", answer.upload, shown(score));
  for (size_t i = 0; i < alternatives.size(); ++i)
    earned += fmt::format(", {}: {}", answer.alternatives[i].upload, shown(alternatives[i]));
  score.doubts.push_back(
      tr("{} files may be the answer, and their points may differ ({})", answer.alternatives.size() + 1, earned));
  score.points.reset();
  score.parts.clear();
  score.reason = tr("Several of your files may be the answer. Send only one, or tell your teacher which one counts.");
  return score;
}

}  // namespace gpulab::classroom
