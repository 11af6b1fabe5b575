#include "classroom/model/lateness.h"

#include <algorithm>

#include "base/language/language.h"

namespace gpulab::classroom {
namespace {

Lateness lateBy(int days, const LatePolicy& policy) {
  bool tooLate = policy.zeroAfterDays && days > *policy.zeroAfterDays;
  return {days, tooLate ? 100 : std::min(100.0, policy.percent + policy.percentPerDay * days)};
}

}  // namespace

Lateness latenessOf(const Assignment& assignment, const HandIn& handIn) {
  const LatePolicy& policy = assignment.late;
  if (handIn.time && assignment.deadline) {
    Time deadline = handIn.extension.value_or(*assignment.deadline);
    Time counted = *handIn.time - std::chrono::seconds(static_cast<std::int64_t>(policy.graceMinutes * 60));
    if (counted <= deadline) return {};
    int days = std::max<int>(1, (counted - deadline) / std::chrono::days(1));
    while (assignment.timeZone.addDays(deadline, days) < counted) ++days;
    return lateBy(days, policy);
  }
  if (!handIn.markedLate) return {};
  if (handIn.extension) {
    return {.doubt = policy.costsPoints() ? tr("marked late, with no time; counted as within the extension") : ""};
  }
  Lateness lateness = lateBy(1, policy);
  if (policy.percentPerDay > 0 || policy.zeroAfterDays || (policy.costsPoints() && policy.graceMinutes > 0)) {
    lateness.doubt =
        tr("marked late, with no time; counted as one day. A roster's `submitted` column can give the time");
  }
  return lateness;
}

}  // namespace gpulab::classroom
