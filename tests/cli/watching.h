// A running `gpulab watch`. A test reads its output and presses its keys.
#pragma once

#include <fcntl.h>
#include <unistd.h>

#include "desk.h"

class Watching {
 public:
  explicit Watching(gpulab::ProcessOptions options) {
    REQUIRE(pipe2(keys_, O_CLOEXEC) == 0);
    options.descriptors[STDIN_FILENO] = keys_[0];
    process_.emplace(options);
  }

  // Looks only at what came after the previous text that was waited for.
  bool shows(const std::string& text) {
    auto deadline = gpulab::secondsFromNow(120);
    while (seen_.find(text) == std::string::npos) {
      if (process_->wait(gpulab::secondsFromNow(0.05)) || gpulab::Clock::now() > deadline) return false;
      seen_ += process_->takeOutput();
    }
    seen_.erase(0, seen_.find(text) + text.size());
    return true;
  }

  void press(char key) const { REQUIRE(::write(keys_[1], &key, 1) == 1); }
  int status() { return process_->wait().value().status; }

 private:
  int keys_[2] = {};
  std::optional<gpulab::Process> process_;
  std::string seen_;
};
