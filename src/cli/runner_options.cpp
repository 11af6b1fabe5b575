#include "cli/runner_options.h"

#include <unistd.h>

#include <cstdio>
#include <optional>

namespace gpulab::cli {
namespace {

// On a terminal, this updates one line in place. In a log, it prints a line for each 10%.
class ProgressLine {
 public:
  void show(std::size_t done, std::size_t total) {
    if (!first_) first_ = Clock::now();
    std::string line = tr("{} of {} tasks done", done, total);
    std::chrono::duration<double, std::ratio<60>> minutes = Clock::now() - *first_;
    if (done < total && done > 1 && minutes.count() > 0.25) {
      double left = minutes.count() / static_cast<double>(done - 1) * static_cast<double>(total - done);
      line = tr("{} of {} tasks done, about {} min to go", done, total, static_cast<int>(left) + 1);
    }
    if (isatty(STDERR_FILENO) != 0) {
      isOpen_ = done < total;
      std::fprintf(stderr, "\r%s\033[K%s", line.c_str(), isOpen_ ? "" : "\n");
    } else if (done * 10 / total != (done - 1) * 10 / total) {
      say(line);
    }
    if (done == total) first_.reset();
  }

  void say(const std::string& news) {
    std::fprintf(stderr, "%s%s\n", std::exchange(isOpen_, false) ? "\n" : "", news.c_str());
  }

 private:
  std::optional<Clock::time_point> first_;
  bool isOpen_ = false;
};

}  // namespace

void addRunnerOptions(Command& command, classroom::RunnerOptions& options) {
  command.number(
      "--jobs", 1, 500, [&](double jobs) { options.jobs = static_cast<int>(jobs); },
      tr("Tasks to run at once (default: one for each core)"));
  command.choice(
      "--sandbox", sandbox::sandboxModes, [&](const std::string& mode) { options.sandbox.mode = mode; },
      tr("How to confine submissions (default: the best that works here)"));
  command.repeatedOption("--sandbox-read", "DIR", options.sandbox.readable,
                         tr("Let submissions read this folder, which your compiler needs"));
  command.number(
      "--memory", 128, 1e6,
      [&](double mebibytes) { options.sandbox.limits.memoryBytes = static_cast<std::uint64_t>(mebibytes) << 20; },
      tr("MiB of memory that a submission may use (default: {})", options.sandbox.limits.memoryBytes >> 20));
  command.number(
      "--timeout", 0.1, 1e5, [&](double seconds) { options.sandbox.limits.callSeconds = seconds; },
      tr("Seconds that one call of the function may take"));

  command.flag("--slurm", options.slurm.enabled, tr("Run the tasks as a Slurm job array"));
  command.repeatedOption("--sbatch", "FLAG", options.slurm.flags,
                         tr("Pass this to sbatch, as in --sbatch=--gres=gpu:1"));
  command.number(
      "--slurm-jobs", 1, 1e5, [&](double jobs) { options.slurm.throttle = static_cast<int>(jobs); },
      tr("Jobs of the array that may run at once (default: {})", options.slurm.throttle));

  auto progress = std::make_shared<ProgressLine>();
  options.onProgress = [=](std::size_t done, std::size_t total) { progress->show(done, total); };
  options.onNews = [=](const std::string& news) { progress->say(news); };
}

}  // namespace gpulab::cli
