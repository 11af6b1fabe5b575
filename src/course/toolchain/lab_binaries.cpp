#include "course/toolchain/lab_binaries.h"

#include <unistd.h>

#include <mutex>
#include <set>

#include "base/system/error.h"
#include "base/system/installation.h"
#include "base/system/process.h"

namespace gpulab::course {
namespace {

// The fingerprint changes when any input to the judge's build changes.
std::size_t judgeFingerprint(const Lab& lab) {
  Path library = prefix() / "lib/gpulab/libgpulab_judge.so";
  std::string all = fmt::format("{} {}", library.string(), last_write_time(library).time_since_epoch().count());
  std::set<Path> sources = {lab.folder / "test.cpp", lab.folder / "lab.h"};
  for (const auto& entry : std::filesystem::recursive_directory_iterator(lab.folder)) {
    if (entry.is_regular_file() && entry.path().extension() != ".cu") sources.insert(entry);
  }
  for (const Path& source : sources) {
    if (source.extension() != ".md" && source.extension() != ".toml") all += readFile(source);
  }
  return std::hash<std::string>()(all);
}

void buildLabPart(const Lab& lab, const char* part, const Path& output) {
  Finished finished = runProcess({.command = {prefix() / "lib/gpulab/build-lab", part, lab.folder, output}});
  if (finished.succeeded()) return;
  std::filesystem::remove_all(output.parent_path());
  throw Error(tr("the test of the lab in {} does not build:\n{}", lab.folder.string(), finished.errors));
}

}  // namespace

Path cacheFolder() {
  const char* chosen = std::getenv("XDG_CACHE_HOME");
  const char* home = std::getenv("HOME");
  if (chosen != nullptr && *chosen == '/') return Path(chosen) / "gpulab";
  if (home != nullptr && *home == '/') return Path(home) / ".cache/gpulab";
  throw Error(tr("there is no home folder to keep the lab's judge in; set XDG_CACHE_HOME to a folder of yours"));
}

Path binariesOf(const Lab& lab) {
  if (!lab.isOutside) {
    Path folder = builtLabFolder(lab.name);
    if (exists(folder / "judge") && exists(folder / "entries.o")) return folder;
    throw Error(tr("the judge of {} is missing; build gpulab again with ./dev build", lab.name));
  }
  static std::mutex building;
  std::lock_guard lock(building);
  Path folder = cacheFolder() / fmt::format("judges/{}-{:x}", lab.name, judgeFingerprint(lab));
  if (exists(folder)) return folder;

  // Build in a temporary folder and rename it when it is complete. If another process finished first, keep its folder.
  Path unfinished = fmt::format("{}.{}.part", folder.string(), getpid());
  makeFolder(unfinished);
  buildLabPart(lab, "judge", unfinished / "judge");
  buildLabPart(lab, "entries", unfinished / "entries.o");
  if (std::rename(unfinished.c_str(), folder.c_str()) != 0) std::filesystem::remove_all(unfinished);
  return folder;
}

}  // namespace gpulab::course
