#include "course/toolchain/compiler.h"

#include "base/language/language.h"
#include "base/system/error.h"
#include "base/system/installation.h"
#include "base/text/wording.h"
#include "course/toolchain/source_text.h"

namespace gpulab::course {
namespace {

// The simulator's compile script exits with this after lines "FILE:LINE:COLUMN: unsupported: MESSAGE".
constexpr int unsupportedStatus = 3;

// Takes ":NUMBER" off the end.
int takeLastNumber(std::string& text) {
  size_t colon = std::min(text.rfind(':'), text.size());
  int number = colon < text.size() ? std::atoi(&text[colon + 1]) : 0;
  text.erase(colon);
  return number;
}

// What backends/sim/unsupported.awk says.
std::string inReadersLanguage(std::string_view lack) {
  return translatedAs(
      lack, {translatable("the simulator does not have the header <{}>"),
             translatable("the simulator does not have the driver API (`{}`)"),
             translatable("the simulator does not have launches from device code (dynamic parallelism)"),
             translatable("the simulator does not have shared variables with a constructor or default values, which "
                          "nvcc ignores; remove those"),
             translatable("the simulator does not have a way to compile a declaration that lacks its definition's "
                          "__host__ __device__; add those words to it"),
             translatable("the simulator does not have __host__ __device__ functions that use host code; drop "
                          "__device__, or test __CUDA_ARCH__ around that use"),
             translatable("the simulator does not have a way to compile this with the installed clang, which says: {}"),
             translatable("the simulator does not have {}")});
}

std::vector<report::Finding> unsupportedIn(const std::string& messages) {
  constexpr std::string_view marker = ": unsupported: ";
  std::vector<report::Finding> findings;
  for (std::string_view line : splitLines(messages)) {
    size_t position = line.find(marker);
    if (position == std::string_view::npos) continue;
    report::Location place{.file = std::string(line.substr(0, position))};
    place.column = takeLastNumber(place.file);
    place.line = takeLastNumber(place.file);
    findings.push_back({.kind = harness::verdict::unsupported,
                        .message = inReadersLanguage(line.substr(position + marker.size())),
                        .locations = {place}});
  }
  return findings;
}

}  // namespace

void Compiler::explainFailure(Outcome& outcome) const {
  outcome.verdict = unsupported_.empty() ? harness::verdict::compileError : harness::verdict::unsupported;
  for (const report::Finding& finding : unsupported_) outcome.simulator.add(finding);
}

std::string asArgument(const Path& path) {
  return path.string().starts_with('-') || path.string().starts_with('@') ? "." / path : path;
}

std::optional<Path> Compiler::compile(const Path& source, const std::vector<std::string>& flags) {
  std::string text = readFile(source);
  if (text.starts_with("\xff\xfe") || text.starts_with("\xfe\xff")) {
    messages_ += tr("{}: error: compilers cannot read UTF-16; save the file as UTF-8\n", source.string());
    return std::nullopt;
  }
  Path object = scratch_.newPath("object.o");
  std::vector<std::string> arguments = {"object", asArgument(source), object};
  if (std::optional<std::string> converted = withoutGbkBackslashes(source, text)) {
    arguments[1] = scratch_.newPath("converted" + source.extension().string());
    arguments.insert(arguments.end(), {"-I", absolute(source).parent_path()});
    writeFile(arguments[1], *converted);
  }
  if (runScript(arguments, flags)) return object;
  messages_ += fullWidthMessages(source, text);  // Last, where they are seen.
  return std::nullopt;
}

std::optional<Path> Compiler::link(const std::vector<Path>& objects, const std::vector<std::string>& flags) {
  Path program = scratch_.newPath("program");
  std::vector<std::string> arguments = {"link", program};
  arguments.insert(arguments.end(), objects.begin(), objects.end());
  if (!runScript(arguments, flags)) return std::nullopt;
  return program;
}

bool Compiler::runScript(std::vector<std::string> arguments, const std::vector<std::string>& flags) {
  arguments.insert(arguments.begin(), backendFolder(target_.backend) / "compile");
  arguments.insert(arguments.end(), flags.begin(), flags.end());
  // A compiler that is killed leaves its temporary files, so keep them where they will be removed.
  Environment environment = {{"TMPDIR", scratch_.path()}};
  if (!target_.isSimulator()) environment["GPULAB_ARCHITECTURES"] = target_.architecture;

  ProcessOptions script{.command = arguments, .environment = environment};
  Finished finished = confinement_ ? confinement_->runCompiler(script, scratch_.path()) : runProcess(script);
  std::string said = finished.output + finished.errors;
  if (target_.isSimulator() && finished.exit->status == unsupportedStatus) {
    unsupported_ = unsupportedIn(said);
    if (!unsupported_.empty()) return false;
  }
  if (finished.exit->signal != 0 || finished.exit->status > 1) {
    throw Error(tr("the {} compiler {}:\n{}", target_.backend, finished.exit->describe(), said));
  }
  messages_ += said;
  return finished.succeeded();
}

}  // namespace gpulab::course
