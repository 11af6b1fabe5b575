#include "device/progress_line.h"

#include <fmt/core.h>
#include <unistd.h>

#include <cmath>
#include <cstdlib>

#include "base/language/language.h"

namespace gpulab::sim {
namespace {

constexpr std::chrono::seconds silentTime{2};
constexpr std::chrono::milliseconds redrawInterval{200};

bool canMoveCursor() {
  const char* terminal = std::getenv("TERM");
  return isatty(STDERR_FILENO) != 0 && (terminal == nullptr || std::string_view(terminal) != "dumb");
}

std::string describe(const PassProgress& pass) {
  const std::string name = fmt::format("{:.24}", pass.launch.kernel->name);
  std::string text = tr("[{}: {} of {} blocks]", name, pass.blocksDone, pass.blockCount);
  if (pass.blocksDone == 0) return text;
  const double secondsPerBlock =
      std::chrono::duration<double>(Clock::now() - pass.start).count() / static_cast<double>(pass.blocksDone);
  const double secondsLeft = std::ceil(secondsPerBlock * static_cast<double>(pass.blockCount - pass.blocksDone));
  return secondsLeft < 100 ? tr("{} about {} s left", text, secondsLeft)
                           : tr("{} about {} min left", text, std::round(secondsLeft / 60));
}

}  // namespace

ProgressLine::ProgressLine(bool isWanted) : isOn_(isWanted && canMoveCursor()) {}

void ProgressLine::pause() {
  waitedBefore_ += Clock::now() - resumedAt_;
  clear();
}

// The cursor goes back to where it was, and the text does not wrap. So a line that the program has begun stays whole.
void ProgressLine::show(const PassProgress& pass) {
  const Clock::time_point now = Clock::now();
  if (!isOn_ || waitedBefore_ + (now - resumedAt_) < silentTime || now - drawnAt_ < redrawInterval) return;
  fmt::print(stderr, "\0337\033[?7l{}\033[K\033[?7h\0338", describe(pass));
  drawnAt_ = now;
  isVisible_ = true;
}

void ProgressLine::clear() {
  if (std::exchange(isVisible_, false)) fmt::print(stderr, "\033[K");
}

}  // namespace gpulab::sim
