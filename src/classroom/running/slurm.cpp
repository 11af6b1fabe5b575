#include "classroom/running/slurm.h"

#include <algorithm>

#include "base/system/error.h"
#include "base/system/installation.h"
#include "base/system/interrupt.h"
#include "classroom/running/digest.h"
#include "classroom/running/task_process.h"

namespace gpulab::classroom {
namespace fs = std::filesystem;
namespace {

// A task takes seconds, and so does starting a job. Lost tasks get a job each, so that none can take others with it.
constexpr std::size_t tasksInFirstJobs = 8;
constexpr int mostSubmissions = 4;
constexpr int mostFailedPolls = 30;

// Its arguments are gpulab, the subcommand and the store. Line n of the list has the tasks of job n - 1.
constexpr const char* jobScript = R"script(#!/bin/sh
exec "$@" $(sed -n "$((SLURM_ARRAY_TASK_ID + 1))p" "$3/slurm/list")
)script";

Finished runSlurmCommand(const std::vector<std::string>& command) {
  try {
    return runProcess({.command = command});
  } catch (const std::system_error& error) {
    throw Error(tr("{}; --slurm must be used where Slurm's commands work", error.what()));
  }
}

std::string outputOfSlurm(const std::vector<std::string>& command) {
  Finished finished = runSlurmCommand(command);
  if (!finished.succeeded()) throw Error(tr("{} failed:\n{}", command[0], finished.errors + finished.output));
  return finished.output;
}

std::size_t largestArray() {
  std::string config = outputOfSlurm({"scontrol", "show", "config"});
  std::size_t largest = 1001;
  if (auto at = config.find("\nMaxArraySize"); at != std::string::npos)
    largest = std::stoul(config.substr(config.find('=', at) + 1));
  if (auto at = config.find("max_array_tasks="); at != std::string::npos) {
    largest = std::min(largest, std::stoul(config.substr(config.find('=', at) + 1)));
  }
  if (largest == 0) throw Error(tr("this cluster allows no job arrays; run gpulab in one job, without --slurm"));
  return largest;
}

void requireNoFlagOfOurs(const std::vector<std::string>& flags) {
  for (const std::string& flag : flags) {
    for (const char* ours : {"--array", "-a", "--job-name", "-J", "--wrap", "--clusters", "-M"}) {
      if (flag.starts_with(ours)) throw Error(tr("gpulab cannot follow a job that has {}; leave that flag out", flag));
    }
  }
}

class SlurmRun {
 public:
  SlurmRun(const TaskStore& store, std::vector<TaskId> ids, const RunnerOptions& options,
           const std::function<void(const TaskId&)>& onEnded)
      : store_(store), open_(std::move(ids)), options_(options), onEnded_(onEnded), folder_(store.folder() / "slurm") {
    Digest digest;
    digest.add(store.folder().string());
    jobName_ = "gpulab-" + digest.finish().substr(0, 12);
  }

  void run() {
    std::size_t total = open_.size();
    waitForQueue();
    for (int round = 0; round < mostSubmissions && !open_.empty(); ++round) {
      submit(round == 0 ? tasksInFirstJobs : 1);
      waitForQueue();
    }
    if (open_.empty()) return;
    std::string cause = tr("Slurm lost this task {} times; the jobs' logs are in {}. {}", mostSubmissions,
                           folder_.string(), lastWords());
    if (open_.size() == total)
      throw Error(tr("no job gave a result; their logs are in {}. {}", folder_.string(), lastWords()));
    for (const TaskId& id : open_) store_.saveFault(id, cause);
    gather();
  }

 private:
  void submit(std::size_t tasksInJob) {
    std::size_t jobs = std::min((open_.size() + tasksInJob - 1) / tasksInJob, largestArray());
    std::string list;
    for (std::size_t job = 0; job < jobs; ++job) {
      for (std::size_t task = job; task < open_.size(); task += jobs) list += open_[task] + ' ';
      list += '\n';
    }
    makeFolder(folder_);
    writeFile(folder_ / "list", list);
    writeFile(folder_ / "job.sh", jobScript);

    // The log's name is relative, since Slurm would expand a % in the folder's.
    std::vector<std::string> command = {"sbatch", "--parsable", "--chdir=" + folder_.string(), "--output=%A_%a.log"};
    command.insert(command.end(), options_.slurm.flags.begin(), options_.slurm.flags.end());
    command.insert(command.end(),
                   {"--job-name=" + jobName_, fmt::format("--array=0-{}%{}", jobs - 1, options_.slurm.throttle),
                    folder_ / "job.sh", prefix() / "bin/gpulab", taskCommand, store_.folder()});
    lastArray_ = std::to_string(std::atol(outputOfSlurm(command).c_str()));
    tell(tr("Slurm has {} tasks, as job array {}. It goes on if you stop gpulab; `scancel {}` ends it.", open_.size(),
            lastArray_, lastArray_));
  }

  // The jobs are found by their name, so nothing needs to have been written down before a crash.
  void waitForQueue() {
    for (int failures = 0;; pause()) {
      Finished queue = runSlurmCommand({"squeue", "--noheader", "--all", "--name=" + jobName_,
                                        fmt::format("--user={}", getuid()), "--format=%T %r"});
      gather();
      failures = queue.succeeded() ? 0 : failures + 1;
      if (failures > (lastArray_.empty() ? 0 : mostFailedPolls))
        throw Error(tr("{} failed:\n{}", "squeue", queue.errors));
      if (failures > 0) continue;
      if (queue.output.empty()) return;
      explainWait(queue.output);
    }
  }

  void explainWait(const std::string& queue) {
    constexpr std::string_view pending = "PENDING ";
    if (!queue.starts_with(pending) || std::ranges::count(queue, '\n') > 1) return;
    std::string reason = queue.substr(pending.size(), queue.size() - pending.size() - 1);
    if (reason == lastReason_ || reason == "None" || reason == "JobArrayTaskLimit") return;
    lastReason_ = reason;
    tell(tr("The jobs are waiting; Slurm's reason is {}.", reason));
  }

  void gather() {
    std::erase_if(open_, [&](const TaskId& id) {
      bool ended = store_.hasResult(id) || store_.hasFault(id);
      if (ended) onEnded_(id);
      return ended;
    });
  }

  void pause() const {
    constexpr int napMicroseconds = 20'000;
    for (auto end = secondsFromNow(options_.slurm.pollSeconds); Clock::now() < end; usleep(napMicroseconds)) {
      throwIfInterrupted();
    }
  }

  std::string lastWords() const {
    constexpr std::size_t mostBytes = 2000;
    fs::path log = folder_ / (lastArray_ + "_0.log");
    if (!exists(log)) return tr("There is no log; do the nodes share this folder?");
    return readFile(log).substr(0, mostBytes);
  }

  void tell(const std::string& news) const {
    if (options_.onNews) options_.onNews(news);
  }

  const TaskStore& store_;
  std::vector<TaskId> open_;
  const RunnerOptions& options_;
  const std::function<void(const TaskId&)>& onEnded_;
  fs::path folder_;
  std::string jobName_, lastArray_, lastReason_;
};

}  // namespace

void runOnSlurm(const TaskStore& store, const std::vector<TaskId>& ids, const RunnerOptions& options,
                const std::function<void(const TaskId&)>& onEnded) {
  requireNoFlagOfOurs(options.slurm.flags);
  SlurmRun(store, ids, options, onEnded).run();
}

}  // namespace gpulab::classroom
