#include "sandbox/program/view.h"

#include <algorithm>

namespace gpulab::sandbox {
namespace fs = std::filesystem;
namespace {

bool isReadableIn(const FileView& view, const fs::path& path) {
  bool readable = false;
  for (const auto& [border, starts] : view.borders) {
    if (isWithin(path, border)) readable = starts;
  }
  return readable;
}

}  // namespace

FileView viewOf(const Policy& policy) {
  std::map<fs::path, bool> named;
  std::map<fs::path, fs::path> leadsTo;
  std::error_code missing;
  for (const std::string& path : policy.readable) {
    fs::path real = fs::canonical(path, missing);
    if (missing) continue;
    named[real] = true;
    if (real != path) leadsTo[path] = real;
  }
  for (const std::string& path : policy.hidden) {
    if (fs::path real = fs::canonical(path, missing); !missing) named[real] = false;
  }

  FileView view;
  for (const auto& [path, readable] : named) {
    if (readable != isReadableIn(view, path)) view.borders[path] = readable;
  }
  for (const auto& link : leadsTo) {
    auto isAbove = [&](const auto& earlier) { return isWithin(link.first, earlier.first); };
    if (!isReadableIn(view, link.first) && std::ranges::none_of(view.links, isAbove)) view.links.insert(link);
  }
  return view;
}

}  // namespace gpulab::sandbox
