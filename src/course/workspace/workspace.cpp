#include "course/workspace/workspace.h"

#include <algorithm>
#include <set>

#include "base/system/error.h"
#include "base/system/installation.h"

namespace gpulab::course {
namespace fs = std::filesystem;
namespace {

// An editor may be replacing files meanwhile, so a folder that cannot be read is only empty.
std::set<Path> entriesOf(const Path& folder) {
  std::error_code error;
  std::set<Path> entries;
  for (fs::directory_iterator entry(folder, error); entry != fs::directory_iterator(); entry.increment(error)) {
    if (!entry->path().filename().string().starts_with('.')) entries.insert(entry->path());
  }
  return entries;
}

}  // namespace

std::optional<Workspace> Workspace::find() {
  for (Path candidate = fs::current_path();; candidate = candidate.parent_path()) {
    if (is_regular_file(candidate / marker)) {
      TomlTable::load(candidate / marker);
      return Workspace(candidate);
    }
    if (candidate == candidate.root_path()) return std::nullopt;
  }
}

Workspace Workspace::here() {
  if (std::optional<Workspace> workspace = find()) return *workspace;
  throw Error(tr("this is not a workspace. Make one with `gpulab start DIR`, and work in it"));
}

std::vector<Lab> Workspace::labs() const {
  std::vector<Lab> known = loadCourse(labsFolder());
  for (const Path& folder : entriesOf(outsideLabs())) {
    std::erase_if(known, [&](const Lab& lab) { return lab.name == folder.filename(); });
    known.push_back(loadOutsideLab(folder));
  }
  TomlTable settings = TomlTable::load(folder_ / marker);
  if (settings.strings("labs").empty()) return known;

  std::vector<Lab> chosen;
  for (const std::string& name : settings.strings("labs")) {
    try {
      chosen.push_back(findLab(known, name));
    } catch (const Error& error) {
      settings.fail("labs", error.what());
    }
  }
  for (const Lab& lab : known) {
    if (lab.isOutside && std::ranges::count(chosen, lab.name, &Lab::name) == 0) chosen.push_back(lab);
  }
  return chosen;
}

std::optional<Lab> Workspace::labOfCurrentFolder() const {
  std::string name = *fs::current_path().lexically_relative(folder_).begin();
  for (const Lab& lab : labs()) {
    if (lab.name == name) return lab;
  }
  return std::nullopt;
}

Path Workspace::fileOf(const Lab& lab) const {
  return (folder_ / lab.name / (lab.name + ".cu")).lexically_proximate(fs::current_path());
}

Path Workspace::handoutOf(const Lab& lab) const {
  Path chinese = fileOf(lab).replace_filename("README.zh-CN.md");
  return language() == "zh" && exists(chinese) ? chinese : chinese.replace_filename("README.md");
}

std::vector<Path> Workspace::sourcesOf(const Lab& lab) const {
  std::vector<Path> sources = {fileOf(lab)};
  for (const Path& file : entriesOf(folder_ / lab.name)) {
    Path extension = file.extension();
    bool isHeader = extension == ".h" || extension == ".cuh" || extension == ".hpp";
    if (isHeader && file.filename() != "lab.h") sources.push_back(file);
  }
  return sources;
}

Lab openLabHere(const std::string& nameOrFolder) {
  std::optional<Workspace> workspace = Workspace::find();
  if (!workspace) return openLab(nameOrFolder);
  std::vector<Lab> labs = workspace->labs();
  for (const Lab& lab : labs) {
    if (lab.name == nameOrFolder || lab.name + '/' == nameOrFolder) return lab;
  }
  if (exists(Path(nameOrFolder) / "lab.toml")) return openLab(nameOrFolder);
  for (Lab& lab : loadCourse(labsFolder())) labs.push_back(std::move(lab));
  return findLab(labs, nameOrFolder);
}

Path studentFile(const Lab& lab) {
  std::optional<Workspace> workspace = Workspace::find();
  Path file = workspace ? workspace->fileOf(lab) : Path(lab.name + ".cu");
  if (exists(file)) return file;
  if (workspace) {
    throw Error(tr("there is no {}. Give your file's path after the lab, or get the starter with `gpulab reset {}`",
                   file.string(), lab.name));
  }
  throw Error(
      tr("there is no {}. Give your file's path after the lab, or make a workspace with `gpulab start DIR` "
         "and work in it",
         file.string()));
}

}  // namespace gpulab::course
