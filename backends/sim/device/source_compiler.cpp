// Compiles device code that the program holds as text, as NVRTC does.
#include <sstream>

#include "base/system/error.h"
#include "device/device.h"
#include "driver/device_code.h"

namespace gpulab::sim {
namespace {

// NVRTC accepts any string as a file name. Here it becomes a path, which must stay inside the scratch folder.
std::string labelAsPath(const std::string& label) {
  Path path;
  for (const Path& part : Path(label.c_str()).relative_path()) {
    if (part != ".." && part != "." && !part.empty()) path /= part;
  }
  return path.empty() ? "default_program" : path;
}

// Only macros and include folders are passed on. The other options affect machine code, and the simulator has none.
void addCompilerFlag(std::string_view option, Flags& flags) {
  static constexpr std::pair<std::string_view, std::string_view> spellings[] = {{"--define-macro=", "-D"},
                                                                                {"--undefine-macro=", "-U"},
                                                                                {"--include-path=", "-I"},
                                                                                {"-D", "-D"},
                                                                                {"-U", "-U"},
                                                                                {"-I", "-I"}};
  for (const auto& [prefix, flag] : spellings) {
    const std::size_t value = option.find_first_not_of(" =", prefix.size());
    if (option.starts_with(prefix) && value != std::string_view::npos && option[value] != '\0') {
      flags.push_back(fmt::format("{}{}", flag, option.substr(value)));
    }
  }
}

// Shortens the paths in `.file` directives to start at `folder`, because the scratch folder above it will be removed.
std::string withRelativePaths(const std::string& ptx, const std::string& folder) {
  std::string result;
  std::istringstream lines(ptx);
  for (std::string line; std::getline(lines, line); result += line + '\n') {
    const std::size_t start = line.find('"') + 1;
    const std::size_t end = line.find(folder + '/', start);
    if (line.starts_with("\t.file") && end != std::string::npos) line.erase(start, end - start);
  }
  return result;
}

std::string without(std::string text, const std::string& part) {
  for (std::size_t at = 0; (at = text.find(part, at)) != std::string::npos;) text.erase(at, part.size());
  return text;
}

[[noreturn]] void failToCompile(const Phrase& reason) {
  throw UnsupportedPtx{phrase("source that is compiled at run time: {}", reason)};
}

}  // namespace

operation::Compile::Result Device::handle(const operation::Compile& compile) try {
  require(!compile.files.empty());
  std::string contents;
  for (const auto& file : compile.files) contents += file.text;
  for (const std::string& option : compile.options) contents += option;
  host.record(report::Transfer::Kind::toDevice, std::as_bytes(std::span(contents)));

  // Findings show the files in a folder whose name is a hash of their contents, so the name is the same in every run.
  const std::string shownFolder = fmt::format("rtc-{:06x}", std::hash<std::string>()(contents) & 0xffffff);
  const ScratchFolder scratch;
  const Path sources = scratch.path() / shownFolder;
  for (const auto& file : compile.files) {
    makeFolder((sources / labelAsPath(file.name)).parent_path());
    writeFile(sources / labelAsPath(file.name), file.text);
  }
  report::ObjectRequest request{.source = sources / labelAsPath(compile.files[0].name),
                                .includeFolders = {sources},
                                .counters = gpu.settings.counters};
  for (const std::string& option : compile.options) addCompilerFlag(option, request.otherFlags);
  // NVRTC takes the program's name as a path, and looks for headers beside it.
  addCompilerFlag("-I" + (Path(".") / compile.files[0].name.c_str()).parent_path().string(), request.otherFlags);

  const Toolchain toolchain(folder);
  DeviceCodeCompiler compiler(toolchain, request);
  const CompileResult result = compiler.compile();
  if (!result.unsupported.empty()) failToCompile(result.unsupported.front().message);
  const std::string log = without(result.messages, sources / "");
  if (result.status != report::CompileStatus::done) return {std::nullopt, log};

  DeviceImage image = compiler.image();
  for (std::string* ptx : {&image.checkedPtx, &image.optimizedPtx, &image.optimizedPtxForWideWarps})
    *ptx = withRelativePaths(*ptx, shownFolder);
  modules.trust(image);
  for (const auto& file : compile.files) reporter.reportSource(shownFolder + '/' + labelAsPath(file.name), file.text);
  return {image.checkedPtx, log};
} catch (const std::runtime_error& error) {
  failToCompile(error.what());
}

}  // namespace gpulab::sim
