#include "base/system/files.h"

#include <fmt/core.h>
#include <unistd.h>

#include <cstring>
#include <fstream>
#include <sstream>

#include "base/language/language.h"
#include "base/system/error.h"

namespace gpulab {
namespace fs = std::filesystem;

void requireFile(const Path& file) {
  if (access(file.c_str(), R_OK) != 0) throw Error(tr("cannot read {}: {}", file.string(), strerror(errno)));
  if (fs::is_directory(file)) throw Error(tr("{} is a folder; name a file in it", file.string()));
}

std::string readFile(const Path& file) {
  requireFile(file);
  std::ostringstream text;
  text << std::ifstream(file, std::ios::binary).rdbuf();
  return text.str();
}

void writeFile(const Path& file, std::string_view text) {
  // Renaming would replace a link or a device, such as /dev/stdout, instead of writing to it.
  fs::file_status status = fs::symlink_status(file);
  bool direct = fs::exists(status) && !fs::is_regular_file(status);
  Path written = direct ? file : Path(fmt::format("{}.{}.part", file.string(), getpid()));

  std::ofstream stream(written, std::ios::binary);
  stream << text;
  stream.close();
  if (stream && (direct || std::rename(written.c_str(), file.c_str()) == 0)) return;
  std::string cause = strerror(errno);
  if (!direct) unlink(written.c_str());
  throw Error(tr("cannot write {}: {}", file.string(), cause));
}

void makeFolder(const Path& folder) {
  std::error_code error;
  create_directories(folder, error);
  if (error) throw Error(tr("cannot make the folder {}: {}", folder.string(), error.message()));
}

ScratchFolder::ScratchFolder() {
  const char* chosen = std::getenv("TMPDIR");
  Path parent = fs::absolute(chosen != nullptr && *chosen != '\0' ? chosen : "/tmp");
  std::string name = parent / "gpulab-XXXXXX";
  if (mkdtemp(name.data()) == nullptr) {
    throw Error(tr("cannot make a temporary folder in {}: {}; set TMPDIR to a folder that you can write to",
                   parent.string(), strerror(errno)));
  }
  path_ = name;
}

ScratchFolder::~ScratchFolder() {
  std::error_code ignored;
  fs::remove_all(path_, ignored);
}

}  // namespace gpulab
