#include "course/workspace/delivery.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "base/system/error.h"
#include "base/system/installation.h"
#include "base/system/process.h"
#include "base/text/wording.h"

namespace gpulab::course {
namespace {

// Remembers each file as it was delivered, to tell an edited file from an old one.
class Courier {
 public:
  explicit Courier(const Workspace& workspace)
      : folder_(workspace.folder()), record_(workspace.ownData() / "delivered.toml") {
    if (!exists(record_)) return;
    for (const std::string& entry : TomlTable::load(record_).strings("files")) delivered_.insert(entry);
  }

  // Returns whether the file is new.
  bool deliver(const Path& relative, const std::string& text) {
    Path file = folder_ / relative;
    bool isNew = !exists(symlink_status(file));
    if (!isNew) {
      if (!is_regular_file(symlink_status(file))) return false;
      std::string present = entryFor(relative, readFile(file));
      if (present == entryFor(relative, text) || delivered_.erase(present) == 0) return false;
      ++updatedFiles_;
    }
    makeFolder(file.parent_path());
    writeFile(file, text);
    delivered_.insert(entryFor(relative, text));
    return isNew;
  }

  // Returns how many files were brought up to date.
  std::size_t finish() const {
    std::string entries;
    for (const std::string& entry : delivered_) entries += fmt::format("  \"{}\",\n", entry);
    makeFolder(record_.parent_path());
    writeFile(record_, fmt::format("format = 1\nfiles = [\n{}]\n", entries));
    return updatedFiles_;
  }

 private:
  static std::string entryFor(const Path& relative, const std::string& text) {
    return fingerprintOfText(relative.string() + '\0' + text);
  }

  Path folder_, record_;
  std::set<std::string> delivered_;
  std::size_t updatedFiles_ = 0;
};

std::string settingsFor(const std::vector<Lab>& chosen) {
  std::string text = "# This folder is a gpulab workspace.\nformat = 1\n";
  if (chosen.empty()) return text;
  std::vector<std::string> names(chosen.size());
  std::ranges::transform(chosen, names.begin(), &Lab::name);
  return text + fmt::format("# Without this line, `gpulab start` adds the whole course.\nlabs = [\"{}\"]\n",
                            fmt::join(names, "\", \""));
}

// Adds a file of the lab's folder, and those that it includes from there.
void addWithHeaders(const Lab& lab, const Path& name, std::set<Path>& names) {
  if (!is_regular_file(lab.folder / name)) return;
  if (name == "solution.cu" || name == "tuned.cu" || name.is_absolute() || *name.begin() == "..") {
    throw Error(
        tr("{} cannot go to students, since checking or timing it needs {}. Use another file, within the lab's "
           "folder",
           lab.name, name.string()));
  }
  if (!names.insert(name).second || name.extension() == ".md") return;
  const std::string text = readFile(lab.folder / name);
  for (std::string_view line : splitLines(text)) {
    size_t open = line.find('"'), close = line.find('"', open + 1);
    if (!trimmed(line).starts_with("#include") || close == std::string_view::npos) continue;
    addWithHeaders(lab, (name.parent_path() / line.substr(open + 1, close - open - 1)).lexically_normal(), names);
  }
}

// Only what is needed to check and time a student's file: nothing else of the teacher's is given away by accident.
void deliverOutsideLab(Courier& courier, const Lab& lab, const Path& destination) {
  std::set<Path> names;
  for (const char* name : {"lab.toml", "lab.h", "test.cpp", "starter.cu", "README.md", "README.zh-CN.md"}) {
    addWithHeaders(lab, name, names);
  }
  for (const Baseline& baseline : lab.baselines)
    addWithHeaders(lab, baseline.file.lexically_relative(lab.folder), names);
  for (const Path& name : names) courier.deliver(destination / name, readFile(lab.folder / name));
}

std::string indexOf(const std::vector<Lab>& labs, std::string_view language, const char* handout) {
  std::string text = readFile(prefix() / "share/gpulab/workspace" / handout), chapter;
  for (const Lab& lab : labs) {
    if (std::exchange(chapter, lab.chapter.en) != lab.chapter.en) {
      text += fmt::format("\n## {}\n\n", lab.chapter.in(language));
    }
    text += fmt::format("- [{0}]({0}/{1}): {2}\n", lab.name, exists(lab.folder / handout) ? handout : "README.md",
                        lab.title.in(language));
  }
  return text;
}

// What clangd reads, a flag to a line. The simulator's headers need no toolkit, so they come first.
std::string editorFlags() {
  if (isBuilt("sim")) return runProcess({.command = {backendFolder("sim") / "compile", "editor-flags"}}).output;
  std::string backend = isBuilt("cuda") ? "cuda" : "hip";
  return fmt::format("-x{}\n-std=c++17\n-Wno-unknown-cuda-version\n-isystem{}\n-isystem{}\n", backend,
                     (prefix() / "include").string(), (backendFolder(backend) / "include").string());
}

}  // namespace

std::string fingerprintOfText(std::string_view text) {
  std::uint64_t hash = 0xcbf29ce484222325;  // FNV-1a
  for (unsigned char byte : text) {
    if (byte != '\r') hash = (hash ^ byte) * 0x100000001b3;
  }
  return fmt::format("{:016x}", hash);
}

Delivered startWorkspace(const Path& folder, const std::vector<Lab>& chosen, bool withEditorSetUp) {
  makeFolder(folder);
  Workspace workspace(folder);
  Courier courier(workspace);
  std::vector<Lab> named = chosen;
  if (exists(folder / Workspace::marker)) {
    named = TomlTable::load(folder / Workspace::marker).strings("labs").empty() ? std::vector<Lab>() : workspace.labs();
    for (const Lab& lab : chosen) {
      if (!named.empty() && std::ranges::count(named, lab.name, &Lab::name) == 0) named.push_back(lab);
    }
  }
  for (const Lab& lab : chosen) {
    if (lab.isOutside) deliverOutsideLab(courier, lab, Path(".gpulab/labs") / lab.name);
  }
  courier.deliver(Workspace::marker, settingsFor(named));

  Delivered delivered;
  std::vector<Lab> labs = workspace.labs();
  for (const Lab& lab : labs) {
    for (const char* name : {"README.md", "README.zh-CN.md", "lab.h"}) {
      if (exists(lab.folder / name)) courier.deliver(Path(lab.name) / name, readFile(lab.folder / name));
    }
    if (courier.deliver(Path(lab.name) / (lab.name + ".cu"), readFile(lab.folder / "starter.cu"))) {
      delivered.newLabs.push_back(lab.name);
    }
  }
  courier.deliver("README.md", indexOf(labs, "en", "README.md"));
  courier.deliver("README.zh-CN.md", indexOf(labs, "zh", "README.zh-CN.md"));
  courier.deliver(".vscode/extensions.json", "{\"recommendations\": [\"llvm-vs-code-extensions.vscode-clangd\"]}\n");
  if (withEditorSetUp) courier.deliver("compile_flags.txt", editorFlags());
  delivered.updatedFiles = courier.finish();

  for (const Lab& lab : chosen) {
    if (std::ranges::count(labs, lab.name, &Lab::name) > 0) continue;
    throw Error(tr("{0} was not added, since you have edited {1}. Add \"{0}\" to its `labs`, and run this again",
                   lab.name, (folder / Workspace::marker).string()));
  }
  return delivered;
}

}  // namespace gpulab::course
