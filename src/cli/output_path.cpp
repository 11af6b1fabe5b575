#include "cli/output_path.h"

#include <algorithm>

#include "base/language/language.h"
#include "base/system/error.h"

namespace gpulab::cli {

void requireOutputPath(const std::string& option, const Path& file, const std::vector<std::string>& extensions) {
  auto fits = [&](const Path& path) { return std::ranges::count(extensions, path.extension().string()) > 0; };
  std::string name = file.string();
  if (!fits(file)) {
    throw Error(tr("{} will not write {}; choose a name that ends in {}", option, name, extensions[0]));
  }
  Path folder = absolute(file).parent_path();
  if (!is_directory(folder)) throw Error(tr("there is no folder {} for {}", folder.string(), option));
  if (is_directory(file)) throw Error(tr("{} is a folder; give {} a file's name", name, option));
  if (is_regular_file(file) && !fits(canonical(file))) {
    throw Error(tr("{} is a link to {}, which {} will not replace; choose another name", name, canonical(file).string(),
                   option));
  }
}

}  // namespace gpulab::cli
