#include "timing/engine.h"

#include <algorithm>
#include <optional>

namespace gpulab::sim {

Engine::Steps::iterator Engine::splitAt(double time) {
  const auto before = std::prev(used_.upper_bound(time));
  return used_.try_emplace(time, before->second).first;
}

Interval Engine::schedule(double ready, double seconds, double share) {
  constexpr double negligibleShare = 1e-9;
  std::optional<double> start;
  for (auto step = splitAt(ready);; ++step) {
    const double granted = std::min(share, 1 - step->second);
    if (granted < negligibleShare) continue;
    start = start.value_or(step->first);
    const double end = step->first + seconds * share / granted;
    const auto next = std::next(step);
    const bool endsHere = next == used_.end() || end <= next->first;
    if (endsHere) splitAt(end);
    if (end > step->first) step->second += granted;
    if (endsHere) return {*start, end};
    seconds -= (next->first - step->first) * granted / share;
  }
}

Interval Engine::scheduleUnbroken(double ready, double seconds) {
  double start = ready;
  for (auto step = splitAt(ready); step != used_.end() && step->first < start + seconds; ++step) {
    if (step->second > 0) start = std::next(step)->first;  // The last step is always free.
  }
  return schedule(start, seconds);
}

void Engine::forgetBefore(double time) { used_.erase(used_.begin(), std::prev(used_.upper_bound(time))); }

}  // namespace gpulab::sim
