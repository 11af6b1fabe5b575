#include "course/workspace.h"

#include <fmt/core.h>

#include <algorithm>

#include "course/error.h"

namespace gpulab::course {
namespace fs = std::filesystem;
namespace {

constexpr const char* marker = "gpulab.toml";

Path fileIn(const Path& workspace, const Lab& lab) { return workspace / lab.name / (lab.name + ".cu"); }

bool addFile(const Path& file, const std::string& text) {
  if (exists(symlink_status(file))) return false;
  std::error_code error;
  create_directories(file.parent_path(), error);
  if (error) throw Error(fmt::format("cannot make the folder {}: {}", file.parent_path().string(), error.message()));
  writeFile(file, text);
  return true;
}

}  // namespace

std::vector<std::string> startWorkspace(const Path& folder, const std::vector<Lab>& labs) {
  addFile(folder / marker, "# This folder is a gpulab workspace.\nformat = 1\n");
  std::vector<std::string> added;
  for (const Lab& lab : labs) {
    for (const char* name : {"README.md", "README.zh-CN.md", "lab.h"}) {
      if (exists(lab.folder / name)) addFile(folder / lab.name / name, readFile(lab.folder / name));
    }
    if (addFile(fileIn(folder, lab), readFile(lab.folder / "starter.cu"))) added.push_back(lab.name);
  }
  return added;
}

std::optional<Path> findWorkspace(const Path& folder) {
  for (Path candidate = absolute(folder);; candidate = candidate.parent_path()) {
    if (is_regular_file(candidate / marker)) {
      TomlTable::load(candidate / marker);
      return candidate;
    }
    if (candidate == candidate.root_path()) return std::nullopt;
  }
}

Path studentFile(const Lab& lab) {
  std::optional<Path> workspace = findWorkspace(fs::current_path());
  Path file = workspace ? fileIn(*workspace, lab).lexically_proximate(fs::current_path()) : Path(lab.name + ".cu");
  if (exists(file)) return file;
  throw Error(fmt::format("there is no {}. Give your file's path after the lab, or {}", file.string(),
                          workspace ? "get the starter back with `gpulab start` on this workspace"
                                    : "make a workspace with `gpulab start DIR` and work in it"));
}

std::vector<Lab> labsAtHand(const std::vector<Lab>& labs) {
  std::optional<Path> workspace = findWorkspace(fs::current_path());
  if (!workspace) {
    throw Error("this is not a workspace. Make one with `gpulab start DIR` and work in it, or name a lab and a file");
  }
  auto here = std::ranges::find(labs, fs::current_path().lexically_relative(*workspace).begin()->string(), &Lab::name);
  return here != labs.end() ? std::vector{*here} : labs;
}

}  // namespace gpulab::course
