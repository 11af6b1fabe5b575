#include "classroom/model/lateness.h"

#include <algorithm>

#include "base/language/language.h"

namespace gpulab::classroom {
namespace {

constexpr int endlessDays = 1'000'000;

int daysLate(const Assignment& assignment, Time time, Time deadline) {
  Time counted = time - std::chrono::seconds(static_cast<std::int64_t>(assignment.late.graceMinutes * 60));
  if (counted <= deadline) return 0;
  int days = std::max<int>(1, (counted - deadline) / std::chrono::days(1));
  while (assignment.timeZone.addDays(deadline, days) < counted) ++days;
  return days;
}

// The penalty never decreases with more days. So it is known if both ends of the range give the same penalty.
Lateness lateByBetween(int fewest, int most, const LatePolicy& policy, const std::string& cause) {
  Lateness lateness = lateBy(fewest, policy);
  if (fewest != most) lateness.days.reset();
  if (lateness.penaltyPercent == lateBy(most, policy).penaltyPercent) return lateness;
  return {std::nullopt, std::nullopt, tr("the late penalty is not known, because {}", cause)};
}

}  // namespace

Lateness lateBy(int days, const LatePolicy& policy) {
  if (days == 0) return {};
  bool tooLate = policy.zeroAfterDays && days > *policy.zeroAfterDays;
  return {days, tooLate ? 100 : std::min(100.0, policy.percent + policy.percentPerDay * days)};
}

Lateness latenessOf(const Assignment& assignment, const HandIn& handIn) {
  if (!handIn.draftStatus.empty()) {
    return {std::nullopt, std::nullopt, tr("the work was not submitted: its status is `{}`", handIn.draftStatus)};
  }
  const LatePolicy& policy = assignment.late;
  std::optional<TimeRange> deadline = handIn.ownDeadline;
  if (!deadline && assignment.deadline) deadline = TimeRange::exactly(*assignment.deadline);

  if (handIn.time && deadline) {
    return lateByBetween(daysLate(assignment, handIn.time->earliest, deadline->latest),
                         daysLate(assignment, handIn.time->latest, deadline->earliest), policy,
                         handIn.time->doubt.empty() ? deadline->doubt : handIn.time->doubt);
  }
  const std::string noDeadline = tr("the assignment file has no `deadline`");
  if (handIn.mark == LateMark::late) {
    bool mayBeExcused = handIn.ownDeadline || policy.graceMinutes > 0;
    return lateByBetween(mayBeExcused ? 0 : 1, endlessDays, policy,
                         handIn.time ? noDeadline : tr("the work is marked late, with no time"));
  }
  if (!handIn.time || handIn.mark == LateMark::onTime || !policy.costsPoints()) return {};
  return lateByBetween(0, endlessDays, policy, noDeadline);
}

std::optional<TimeRange> laterOf(const std::optional<TimeRange>& first, const std::optional<TimeRange>& second) {
  if (!first || !second) return first ? first : second;
  return TimeRange{std::max(first->earliest, second->earliest), std::max(first->latest, second->latest),
                   first->doubt.empty() ? second->doubt : first->doubt};
}

}  // namespace gpulab::classroom
