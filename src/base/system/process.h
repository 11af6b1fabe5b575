// Child processes. No shell is involved, so arguments need no quoting.
#pragma once

#include <sys/types.h>

#include <chrono>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "base/language/phrase.h"
#include "base/system/descriptor.h"

namespace gpulab {

using Clock = std::chrono::steady_clock;
using Environment = std::map<std::string, std::string>;

Clock::time_point secondsFromNow(double seconds);

// A wait polls this function, and ends when it returns true.
using TimeIsUp = std::function<bool()>;

TimeIsUp hasPassed(Clock::time_point deadline);

struct ProcessOptions {
  std::vector<std::string> command{};
  Environment environment{};          // Added to our own environment.
  std::map<int, int> descriptors{};   // Maps a descriptor number in the child to one of ours.
  bool attached = false;              // Shares our terminal and standard streams. Otherwise its output is captured.
  bool ownGroup = true;               // If false, or if attached, it stays in our process group.
  std::size_t outputLimit = 1 << 20;  // Bytes kept from each stream. The rest is dropped.
};

struct Exit {
  int status = 0;
  int signal = 0;

  bool succeeded() const { return status == 0 && signal == 0; }
  Phrase describe() const;  // "exited with status 3", "crashed: Segmentation fault"
};

// The destructor kills the process and whatever it started in its group. All waits throw Interrupted on Ctrl-C.
class Process {
 public:
  explicit Process(const ProcessOptions& options);
  Process(const Process&) = delete;
  Process& operator=(const Process&) = delete;
  ~Process();

  pid_t id() const { return id_; }

  // Nothing if it is still running at the deadline.
  std::optional<Exit> wait(Clock::time_point deadline = Clock::time_point::max()) { return wait(hasPassed(deadline)); }
  std::optional<Exit> wait(const TimeIsUp& timeIsUp);

  // Waits until `descriptor` can be read. False if the process ends or the time is up first.
  bool waitToRead(int descriptor, const TimeIsUp& timeIsUp);

  // These return what the process has written since the last call.
  std::string takeOutput();
  std::string takeErrors();

 private:
  struct Stream {
    Descriptor pipe;
    std::string text;
  };

  bool pollOnce(int descriptor);
  void drain(Stream& stream) const;
  bool hasEnded();

  pid_t id_ = -1;
  bool hasOwnGroup_;
  std::size_t outputLimit_;
  std::optional<Exit> exit_;
  Stream output_, errors_;
};

struct Finished {
  std::optional<Exit> exit;  // Nothing if it ran out of time.
  std::string output;
  std::string errors;

  bool succeeded() const { return exit && exit->succeeded(); }
};

Finished runProcess(const ProcessOptions& options, Clock::time_point deadline = Clock::time_point::max());

}  // namespace gpulab
