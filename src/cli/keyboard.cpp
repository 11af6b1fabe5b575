#include "cli/keyboard.h"

#include <poll.h>
#include <unistd.h>

#include "base/system/interrupt.h"

namespace gpulab::cli {

Keyboard::Keyboard() {
  termios mode{};
  if (tcgetattr(STDIN_FILENO, &mode) != 0) return;
  // A background job would get SIGTTIN or SIGTTOU if it used the terminal.
  hasEnded_ = tcgetpgrp(STDIN_FILENO) != getpgrp();
  if (hasEnded_) return;
  original_ = mode;
  mode.c_lflag &= ~(ICANON | ECHO);
  tcsetattr(STDIN_FILENO, TCSANOW, &mode);
}

Keyboard::~Keyboard() {
  if (original_) tcsetattr(STDIN_FILENO, TCSANOW, &*original_);
}

std::optional<char> Keyboard::waitForKey(int milliseconds) {
  pollfd input{.fd = hasEnded_ ? -1 : STDIN_FILENO, .events = POLLIN, .revents = 0};
  bool isReady = poll(&input, 1, milliseconds) > 0;
  throwIfInterrupted();
  char key = 0;
  if (!isReady) return std::nullopt;
  hasEnded_ = read(STDIN_FILENO, &key, 1) <= 0;
  return hasEnded_ ? std::nullopt : std::optional(key);
}

}  // namespace gpulab::cli
