#include "classroom/running/task_runner.h"

#include <fcntl.h>
#include <sys/file.h>

#include <cstring>
#include <map>
#include <set>

#include "base/system/error.h"
#include "base/system/installation.h"
#include "classroom/running/digest.h"
#include "classroom/running/local.h"
#include "classroom/running/machine.h"
#include "classroom/running/slurm.h"
#include "sandbox/sandbox.h"

namespace gpulab::classroom {
namespace fs = std::filesystem;
namespace {

// The kernel releases the lock when the process ends, so a crash leaves no stale lock. Some cluster file systems do not
// support locks, and we then continue without one.
Descriptor lockFolder(const fs::path& folder) {
  makeFolder(folder);
  std::error_code unsupported;
  permissions(folder, fs::perms::owner_all, unsupported);
  fs::path file = folder / "lock";
  Descriptor lock(open(file.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0600));
  if (!lock.isOpen()) throw Error(tr("cannot write {}: {}", file.string(), strerror(errno)));
  if (flock(lock.get(), LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
    throw Error(tr("another gpulab is grading into {}; wait for it to end, or choose another folder", folder.string()));
  }
  return lock;
}

std::vector<fs::path> studentFilesOf(const Task& task) {
  requireFile(task.folder / (task.lab->name + ".cu"));
  std::vector<fs::path> names = plainFilesIn(task.folder);
  std::erase(names, "lab.h");
  return names;
}

}  // namespace

struct TaskRunner::State {
  State(const fs::path& folder, RunnerOptions given)
      : store(folder), lock(lockFolder(store.folder())), options(std::move(given)) {
    options.sandbox.secrets.push_back(store.folder());
    for (auto* paths : {&options.sandbox.secrets, &options.sandbox.readable}) {
      for (std::string& path : *paths) path = fs::absolute(path);
    }
  }

  StoredTask describe(const Task& task) {
    std::string& labDigest = labDigests[{task.lab->folder, task.timed}];
    if (labDigest.empty()) labDigest = digestOfLab(*task.lab, task.timed);
    StoredTask stored{.lab = task.lab->isOutside ? task.lab->folder.string() : task.lab->name,
                      .labDigest = labDigest,
                      .seed = task.seed,
                      .target = task.target,
                      .timed = task.timed,
                      .language = task.language,
                      .sandbox = options.sandbox};
    if (stored.target.backend.empty()) stored.target.backend = "sim";
    return stored;
  }

  // Under Slurm the GPU is on another machine, so a task is sent there to describe it.
  std::string askForMachine(const StoredTask& task) {
    if (!options.slurm.enabled || task.target.backend == "sim") return describeMachine(task.target.backend);
    Digest digest;
    digest.add(task.target.backend);
    const TaskId id = digest.finish();
    store.forgetAnswer(id);
    store.saveTask(id, {.target = task.target, .language = task.language});
    tryOnce({id}, [](const TaskId&) {});
    store.dropTask(id);
    if (const std::optional<TaskResult> result = store.loadResult(id)) return result->remarks.at(0).text();
    throw Error(tr("the cluster could not say which GPU it has: {}", store.hasFault(id) ? store.loadFault(id) : ""));
  }

  const std::string& machineFor(const StoredTask& task) {
    std::string& machine = machines[task.target.backend];
    if (machine.empty()) machine = askForMachine(task);
    return machine;
  }

  TaskId idOf(StoredTask task, const fs::path& folder, const std::vector<fs::path>& files) {
    const std::string& machine = machineFor(task);
    // Leave out what cannot change a result: the paths, the language, and which kind of sandbox is used.
    task.lab.clear();
    task.language.clear();
    task.sandbox = {.mode = task.sandbox.mode == "none" ? "none" : "",
                    .limits = task.sandbox.limits,
                    .readable = task.sandbox.readable};
    Digest digest;
    digest.add(gpulabDigest);
    digest.add(machine);
    digest.add(taskText(task));
    for (const fs::path& name : files) digest.addFile(folder, name);
    return digest.finish();
  }

  // Throws before any task starts if no sandbox is available.
  void announceSandbox() {
    if (std::exchange(hasAnnounced, true)) return;
    std::string mode = sandbox::Sandbox(options.sandbox).mode();
    if (!options.onNews) return;
    options.onNews(mode == "none" ? tr("Submissions run with no sandbox: they can do whatever you can.")
                                  : tr("Submissions run in the sandbox `{}`.", mode));
  }

  void tryOnce(const std::vector<TaskId>& ids, const std::function<void(const TaskId&)>& onEnded) {
    if (ids.empty()) return;
    for (const TaskId& id : ids) {
      if (!store.hasResult(id)) store.forgetAnswer(id);
    }
    if (options.slurm.enabled) return runOnSlurm(store, ids, options, onEnded);
    announceSandbox();
    runLocally(store, ids, options.jobs, onEnded);
  }

  TaskStore store;
  Descriptor lock;
  RunnerOptions options;
  std::map<std::pair<fs::path, bool>, std::string> labDigests;
  std::map<std::string, std::string> machines;  // By backend.
  std::string gpulabDigest = digestOfGpulab(prefix());
  std::set<TaskId> known;
  std::vector<TaskId> waiting;
  std::size_t reused = 0;
  bool hasAnnounced = false;
};

TaskRunner::TaskRunner(const fs::path& folder, RunnerOptions options)
    : state_(std::make_unique<State>(folder, std::move(options))) {}

TaskRunner::~TaskRunner() = default;

course::Target TaskRunner::gpuOf(const std::string& backend) {
  return gpuIn(state_->machineFor({.target = {.backend = backend}, .language = language()}));
}

TaskId TaskRunner::add(const Task& task) {
  const TaskStore& store = state_->store;
  StoredTask stored = state_->describe(task);
  std::vector<fs::path> files = studentFilesOf(task);
  TaskId id = state_->idOf(stored, task.folder, files);
  if (state_->known.contains(id)) return id;

  bool isStored = store.hasResult(id);
  if (isStored && store.loadResult(id)) {
    store.dropTask(id);
    ++state_->reused;
  } else {
    if (isStored) store.forgetAnswer(id);  // A power cut can leave a file cut short.
    for (const fs::path& name : files) {
      makeFolder((store.filesOf(id) / name).parent_path());
      writeFile(store.filesOf(id) / name, readFile(task.folder / name));
    }
    store.saveTask(id, stored);
    state_->waiting.push_back(id);
  }
  state_->known.insert(id);
  return id;
}

RunSummary TaskRunner::run() {
  const std::vector<TaskId>& ids = state_->waiting;
  RunSummary summary{.reused = state_->reused};
  auto showProgress = [&] {
    if (state_->options.onProgress && !ids.empty()) state_->options.onProgress(summary.ran, ids.size());
  };

  // A fault may come from a temporary shortage, so its task gets a second try after the others.
  std::vector<TaskId> faulted;
  auto countEnding = [&](const TaskId& id) {
    ++summary.ran;
    if (!state_->store.hasResult(id)) ++summary.faults;
    state_->store.dropTask(id);
    showProgress();
  };
  state_->tryOnce(ids,
                  [&](const TaskId& id) { state_->store.hasResult(id) ? countEnding(id) : faulted.push_back(id); });
  state_->tryOnce(faulted, countEnding);

  state_->waiting.clear();
  state_->reused = 0;
  return summary;
}

TaskResult TaskRunner::result(const TaskId& id) const {
  const TaskStore& store = state_->store;
  if (std::optional<TaskResult> result = store.loadResult(id)) return std::move(*result);
  return {.fault =
              store.hasFault(id) ? store.loadFault(id) : tr("the task has no result in {}", store.folder().string())};
}

}  // namespace gpulab::classroom
