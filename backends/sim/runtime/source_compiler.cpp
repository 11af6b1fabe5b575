#include "runtime/source_compiler.h"

#include <dlfcn.h>
#include <fmt/core.h>

#include <cstring>
#include <filesystem>
#include <fstream>
#include <sstream>

#include "base/language/language.h"
#include "ptx/syntax.h"
#include "runtime/child_process.h"

namespace gpulab::sim {
namespace {

namespace fs = std::filesystem;

[[noreturn]] void failToCompile(std::string_view reason) {
  throw UnsupportedPtx(tr("source that is compiled at run time: {}", reason));
}

class TemporaryFolder {
 public:
  TemporaryFolder() {
    const char* parent = std::getenv("TMPDIR");
    std::string name = fs::absolute(parent != nullptr && *parent != '\0' ? parent : "/tmp") / "gpulab-XXXXXX";
    if (mkdtemp(name.data()) == nullptr)
      failToCompile(tr("cannot make {} ({}); set TMPDIR to a writable folder", name, std::strerror(errno)));
    path = name;
  }
  TemporaryFolder(const TemporaryFolder&) = delete;
  TemporaryFolder& operator=(const TemporaryFolder&) = delete;
  ~TemporaryFolder() {
    std::error_code ignored;
    fs::remove_all(path, ignored);
  }

  fs::path path;
};

fs::path compileScript() {
  Dl_info library{};
  dladdr(reinterpret_cast<void*>(&compileScript), &library);
  return fs::path(library.dli_fname).replace_filename("compile");
}

void writeSource(const fs::path& file, const std::string& text) {
  std::error_code ignored;
  fs::create_directories(file.parent_path(), ignored);
  if (!(std::ofstream(file) << text << std::flush)) failToCompile(tr("cannot write {}", file.string()));
}

// Makes the paths of the `.file` directives start at `folder`, since what is above it is about to go.
std::string withRelativePaths(std::istream&& ptx, const std::string& folder) {
  std::string result;
  for (std::string line; std::getline(ptx, line); result += line + '\n') {
    const std::size_t start = line.find('"') + 1;
    const std::size_t end = line.find(folder + '/');
    if (line.starts_with("\t.file") && end != std::string::npos) line.erase(start, end - start);
  }
  return result;
}

std::string without(std::string text, const std::string& part) {
  for (std::size_t at = 0; (at = text.find(part, at)) != std::string::npos;) text.erase(at, part.size());
  return text;
}

}  // namespace

Compilation compileSource(const std::vector<SourceText>& files, const std::vector<std::string>& flags) {
  std::string contents;
  for (const SourceText& file : files) contents += file.text;
  Compilation compilation;
  compilation.folder = fmt::format("rtc-{:06x}", std::hash<std::string>()(contents) & 0xffffff);

  const TemporaryFolder scratch;
  const fs::path folder = scratch.path / compilation.folder;
  const fs::path output = scratch.path / "device.ptx";
  for (const SourceText& file : files) writeSource(folder / file.name, file.text);
  std::vector<std::string> command{compileScript(), "object", folder / files[0].name, output, "--ptx", "-I", folder};
  command.insert(command.end(), flags.begin(), flags.end());

  const ChildResult script = runChild(std::move(command), ChildErrors::InOutput);
  compilation.log = without(script.output, folder / "");
  if (script.status == 0) {
    compilation.ptx = withRelativePaths(std::ifstream(output), compilation.folder);
  } else if (script.status != 1) {
    failToCompile(script.output.empty() ? tr("the compiler did not run") : compilation.log);
  }
  return compilation;
}

}  // namespace gpulab::sim
