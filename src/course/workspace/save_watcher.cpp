#include "course/workspace/save_watcher.h"

#include <sys/stat.h>

#include <fstream>
#include <sstream>

#include "base/language/language.h"

namespace gpulab::course {
namespace {

std::string timesOf(const std::vector<Path>& files) {
  std::string times;
  for (const Path& file : files) {
    struct stat status {};
    stat(file.c_str(), &status);
    times += fmt::format("{} {} {}.{}\n", file.string(), status.st_size, status.st_mtim.tv_sec, status.st_mtim.tv_nsec);
  }
  return times;
}

std::string textOf(const std::vector<Path>& files) {
  std::string text;
  for (const Path& file : files) text += (std::ostringstream() << std::ifstream(file, std::ios::binary).rdbuf()).str();
  return text;
}

}  // namespace

SaveWatcher::SaveWatcher(const Workspace& workspace, const std::vector<Lab>& labs)
    : workspace_(workspace), labs_(labs) {
  for (const Lab& lab : labs) seen_.push_back({timesOf(workspace.sourcesOf(lab))});
}

std::optional<std::size_t> SaveWatcher::look(std::size_t current) {
  std::optional<std::size_t> saved;
  for (std::size_t i = 0; i < labs_.size(); ++i) {
    std::vector<Path> files = workspace_.sourcesOf(labs_[i]);
    Seen now{timesOf(files), i == current ? std::optional(textOf(files)) : std::nullopt};
    const Seen& before = seen_[i];
    bool changed = now.times != before.times || (now.text && before.text && now.text != before.text);
    now.isPending = changed || before.isPending;
    if (now.isPending && !changed && !saved && exists(files.front())) {
      now.isPending = false;
      saved = i;
    }
    seen_[i] = std::move(now);
  }
  return saved;
}

}  // namespace gpulab::course
