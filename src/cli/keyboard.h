// Single keys from standard input, with no need for Enter where that is a terminal.
#pragma once

#include <termios.h>

#include <optional>

namespace gpulab::cli {

class Keyboard {
 public:
  Keyboard();
  Keyboard(const Keyboard&) = delete;
  Keyboard& operator=(const Keyboard&) = delete;
  ~Keyboard();

  // Throws Interrupted on Ctrl-C.
  std::optional<char> waitForKey(int milliseconds);

 private:
  std::optional<termios> original_;
  bool hasEnded_ = false;
};

}  // namespace gpulab::cli
