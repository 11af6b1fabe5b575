#include "course/authoring/new_lab.h"

#include <algorithm>

#include "base/system/error.h"
#include "base/system/installation.h"

namespace gpulab::course {
namespace {

// A handout names its lab in commands and as a file. Elsewhere the same word, such as "scan", is prose.
std::string withLabRenamed(std::string text, const std::string& from, const std::string& to) {
  for (const char* place : {"check {}", "hint {}", "bench {}", "profile {}", "solution {}", "reset {}", "`{}.cu`"}) {
    std::string before = fmt::format(fmt::runtime(place), from), after = fmt::format(fmt::runtime(place), to);
    for (size_t at = text.find(before); at != std::string::npos; at = text.find(before, at + after.size())) {
      text.replace(at, before.size(), after);
    }
  }
  return text;
}

}  // namespace

Lab templateLab() { return loadOutsideLab(prefix() / "share/gpulab/lab-template/scale"); }

void copyAsNewLab(const Lab& original, const Path& folder) {
  std::string name = (weakly_canonical(absolute(folder)) / "").parent_path().filename();
  requireLabName(name);
  if (std::ranges::count(loadCourse(labsFolder()), name, &Lab::name) > 0) {
    throw Error(tr("the course already has a lab `{0}`; give the folder another name, such as my-{0}", name));
  }
  if (exists(folder) && (!is_directory(folder) || !is_empty(folder))) {
    throw Error(tr("{} is already there, and nothing in it will be replaced; name a new folder", folder.string()));
  }
  // Listed first, since the new folder may lie within the original.
  std::vector<Path> files;
  for (const auto& entry : std::filesystem::recursive_directory_iterator(original.folder)) {
    if (entry.is_regular_file()) files.push_back(entry);
  }
  for (const Path& file : files) {
    Path copy = folder / file.lexically_relative(original.folder);
    std::string text = readFile(file);
    makeFolder(copy.parent_path());
    writeFile(copy, file.extension() == ".md" ? withLabRenamed(text, original.name, name) : text);
  }
}

}  // namespace gpulab::course
