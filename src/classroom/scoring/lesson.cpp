#include "classroom/scoring/lesson.h"

#include <algorithm>
#include <map>
#include <numeric>

namespace gpulab::classroom {
namespace {

using harness::Figure;
using Bound = std::pair<std::string, bool>;  // A limit's name, and whether this is its upper bound.
using Figures = std::map<Bound, Figure>;

// Returns nothing unless the call has right results, because a kernel that skips the work stays within most limits.
std::optional<Figures> figuresAt(const std::vector<course::Limit>& limits, const Cases& cases, size_t caseIndex,
                                 size_t callIndex) {
  if (caseIndex >= cases.size() || callIndex >= cases[caseIndex].rightCalls()) return std::nullopt;
  const harness::CallRecord& call = cases[caseIndex].calls[callIndex];
  Figures figures;
  for (const std::vector<Figure>& list : {course::figuresOf(limits, call), call.figures}) {
    for (const Figure& figure : list) {
      // A test may check one limit for each of several launches. The worst counts.
      Figure& worst = figures.try_emplace({figure.limit, figure.isUpperBound}, figure).first->second;
      if (!figure.keepsLimit() && (worst.keepsLimit() || (figure.value > worst.value) == figure.isUpperBound))
        worst = figure;
    }
  }
  return figures;
}

const Figure* brokenIn(const std::optional<Figures>& figures, const Bound& bound) {
  return figures && figures->contains(bound) && !figures->at(bound).keepsLimit() ? &figures->at(bound) : nullptr;
}

double progressFrom(const Figure& starter, const Figure& answer) {
  return std::clamp((starter.value - answer.value) / (starter.value - starter.bound), 0.0, 1.0);
}

double ratioToLimit(const Figure& broken) {
  return std::clamp(broken.isUpperBound ? broken.bound / broken.value : broken.value / broken.bound, 0.0, 1.0);
}

}  // namespace

LessonProgress lessonProgress(const std::vector<course::Limit>& limits, const Cases& answer, const Cases& starter,
                              const Cases& solution) {
  std::vector<double> progress;  // One entry for each figure where the starter breaks a limit.
  // For each bound, the worst ratio on the other figures. Empty until the answer has a right call there.
  std::map<Bound, std::optional<double>> ratios;
  bool startsFromStarter = false;
  for (size_t i = 0; i < solution.size(); ++i) {
    for (size_t call = 0; call < solution[i].calls.size(); ++call) {
      const std::optional<Figures> answers = figuresAt(limits, answer, i, call),
                                   starters = figuresAt(limits, starter, i, call);
      Figures measured = figuresAt(limits, solution, i, call).value_or(Figures());
      for (const std::optional<Figures>& more : {answers, starters}) measured.merge(more.value_or(Figures()));
      for (const auto& [bound, figure] : measured) {
        const Figure* start = brokenIn(starters, bound);
        const Figure* broken = brokenIn(answers, bound);
        startsFromStarter = startsFromStarter || start != nullptr;
        std::optional<double>& ratio = ratios[bound];
        if (!answers) continue;
        if (start != nullptr) progress.push_back(broken != nullptr ? progressFrom(*start, *broken) : 1);
        ratio = std::min(ratio.value_or(1), start == nullptr && broken != nullptr ? ratioToLimit(*broken) : 1);
      }
    }
  }
  double share = progress.empty()
                     ? 1
                     : std::accumulate(progress.begin(), progress.end(), 0.0) / static_cast<double>(progress.size());
  for (const auto& [bound, ratio] : ratios) share *= ratio.value_or(0);
  return {share, startsFromStarter};
}

}  // namespace gpulab::classroom
