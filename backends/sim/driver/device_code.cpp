#include "driver/device_code.h"

#include <algorithm>
#include <future>
#include <sstream>

#include "driver/diagnostics.h"
#include "driver/intermediate_code.h"
#include "driver/ptxas.h"
#include "driver/unsupported.h"

namespace gpulab::sim {
namespace {

bool mentions(std::string_view text, std::string_view part) { return text.find(part) != std::string_view::npos; }

// How many functions have variables in local memory.
int countLocalArrays(std::string_view ptx) {
  int count = 0;
  for (std::size_t at = 0; (at = ptx.find("\t.local ", at)) != std::string_view::npos; ++at) ++count;
  return count;
}

// Visual Studio's formatter writes a launch as `<< <a, b >> >`. This moves the spaces out, and keeps the columns.
std::string withLaunchesRespaced(std::string text) {
  const auto next = [&](std::size_t at) { return std::min(text.find_first_not_of(' ', at + 1), text.size()); };
  for (std::size_t first = 0; (first = text.find_first_of("<>", first)) != std::string::npos; ++first) {
    const char mark = text[first];
    const std::size_t second = next(first), third = next(second);
    if (text[second] != mark || text[third] != mark || (mark == '>' && text[next(third)] != '(')) continue;
    const std::string spaces(third - first - 2, ' ');
    text.replace(first, third - first + 1, mark == '<' ? "<<<" + spaces : spaces + ">>>");
    first = third;
  }
  return text;
}

}  // namespace

Flags userFlags(const report::ObjectRequest& request) {
  Flags flags;
  for (const Path& folder : request.includeFolders) flags.insert(flags.end(), {"-I", report::asArgument(folder)});
  for (const std::string& definition : request.definitions) flags.insert(flags.end(), {"-D", definition});
  // Each pass has its own optimisation and debug information.
  std::ranges::copy_if(request.otherFlags, std::back_inserter(flags),
                       [](const std::string& flag) { return !flag.starts_with("-O") && !flag.starts_with("-g"); });
  return flags;
}

Flags dependencyFlags(const report::ObjectRequest& request) {
  if (request.dependencyFile.empty()) return {};
  return {"-MD", "-MQ", request.object, "-MF", request.dependencyFile};
}

DeviceCodeCompiler::DeviceCodeCompiler(const Toolchain& toolchain, const report::ObjectRequest& request,
                                       bool withColors)
    : toolchain_(toolchain), request_(request), withColors_(withColors) {
  // The precompiled headers cannot be used if a macro or a flag of the user's might change their meaning.
  const auto mayChangeHeaders = [](const std::string& flag) {
    return flag.starts_with('-') && flag.find_first_of("IWw") != 1;
  };
  usesPrecompiledHeader_ =
      toolchain.hasPrecompiledHeaders() && std::ranges::none_of(userFlags(request), mayChangeHeaders);
}

Flags DeviceCodeCompiler::commandFor(ClangPass pass) const {
  return toolchain_.command(pass, usesPrecompiledHeader_) + userFlags(request_) + toolchain_.headerFlags() +
         workarounds_ + Flags{report::asArgument(request_.source)};
}

Finished DeviceCodeCompiler::compileChecked() const {
  return runTool(
      commandFor(ClangPass::checked) + dependencyFlags(request_) +
      Flags{withColors_ ? "-fcolor-diagnostics" : "-fno-color-diagnostics", "-o", scratch_.path() / "checked.ptx"});
}

// The PTX is empty if clang fails.
std::string DeviceCodeCompiler::ptxOf(const std::string& intermediateCode, ClangPass pass,
                                      const std::string& name) const {
  const Path intermediate = scratch_.path() / (name + ".ll"), ptx = scratch_.path() / (name + ".ptx");
  writeFile(intermediate, pass == ClangPass::optimized ? withRolledLoopsMarked(intermediateCode) : intermediateCode);
  const auto compileWith = [&](const Flags& flags) {
    return runTool(toolchain_.commandForIntermediateCode(pass) + flags + Flags{intermediate, "-o", ptx}).succeeded()
               ? readFile(ptx)
               : "";
  };
  if (pass != ClangPass::optimized) return compileWith({});
  // nvcc unrolls loops that are about three times as long as clang's longest, and far longer ones if that lets it keep
  // an array in registers.
  std::string code = compileWith({"-mllvm", "-unroll-threshold=450", "-mllvm", "-unroll-partial-threshold=37"});
  if (countLocalArrays(code) > 0) {
    std::string unrolled = compileWith({"-mllvm", "-unroll-threshold=4000", "-mllvm", "-unroll-partial-threshold=75"});
    if (!unrolled.empty() && countLocalArrays(unrolled) < countLocalArrays(code)) return unrolled;
  }
  return code;
}

DeviceCodeCompiler::OptimizedBuild DeviceCodeCompiler::compileThroughIntermediateCode(ClangPass pass) const {
  const Path intermediate = scratch_.path() / "source.ll";
  const Flags stopEarly = {"-emit-llvm", "-Xclang", "-disable-llvm-passes", "-o", intermediate};
  if (!runTool(commandFor(pass) + stopEarly).succeeded()) return {};
  const std::string original = readFile(intermediate), settled = withoutOptimizerQueries(original);
  if (pass != ClangPass::optimized || !usesWarpSize(settled)) {
    return {.ptx = ptxOf(settled, pass, "device"), .askedOptimizer = settled != original};
  }
  auto wide = std::async(std::launch::async, [&] { return ptxOf(withWarpSize(settled, 64), pass, "wide"); });
  OptimizedBuild build{ptxOf(withWarpSize(settled, 32), pass, "device"), wide.get(), settled != original};
  if (build.ptxForWideWarps.empty()) build.ptx.clear();
  return build;
}

// The user's file is not changed: -remap-file makes clang read a corrected copy.
void DeviceCodeCompiler::respaceLaunchesIn(const std::string& file) {
  const auto isRemapped = [&](const std::string& flag) { return flag.starts_with(file + ';'); };
  if (!is_regular_file(Path(file)) || mentions(file, ";") || std::ranges::any_of(workarounds_, isRemapped)) return;
  const std::string text = readFile(file), respaced = withLaunchesRespaced(text);
  if (respaced == text) return;
  const Path copy = scratch_.newPath("respaced.cu");
  writeFile(copy, respaced);
  workarounds_.insert(workarounds_.end(), {"-Xclang", "-remap-file", "-Xclang", file + ';' + copy.string()});
}

// Adds flags that may let clang accept what nvcc does. Returns false if none is left to try.
bool DeviceCodeCompiler::addWorkarounds(const std::string& log) {
  constexpr const char* plainVectors = "-DGPULAB_PLAIN_VECTORS";
  const std::size_t before = workarounds_.size();
  if (std::ranges::count(workarounds_, plainVectors) == 0 &&
      (mentions(log, "trivial") || mentions(log, "implicitly deleted"))) {
    workarounds_.emplace_back(plainVectors);
  }
  for (const Diagnostic& diagnostic : diagnosticsIn(log)) {
    if (diagnostic.isError() && diagnostic.message.starts_with("expected ")) respaceLaunchesIn(diagnostic.file);
  }
  const bool hasAdded = workarounds_.size() > before;
  // Clang refuses a precompiled header after an upgrade of the system's headers.
  const bool refusesHeader = mentions(log, "PCH") || mentions(log, "precompiled") || mentions(log, "AST file");
  return (hasAdded || refusesHeader) && (std::exchange(usesPrecompiledHeader_, false) || hasAdded);
}

CompileResult DeviceCodeCompiler::compile() {
  Finished checked;
  OptimizedBuild optimized;
  do {
    std::future<OptimizedBuild> optimizing;
    if (request_.counters) {
      optimizing =
          std::async(std::launch::async, [this] { return compileThroughIntermediateCode(ClangPass::optimized); });
    }
    checked = compileChecked();
    if (optimizing.valid()) optimized = optimizing.get();
  } while (!checked.succeeded() && addWorkarounds(checked.errors));

  const std::vector<Diagnostic> diagnostics = diagnosticsIn(checked.errors);
  if (!checked.succeeded()) {
    if (checked.exit->signal != 0) checked.errors += fmt::format("clang died due to signal {}\n", checked.exit->signal);
    auto unsupported = unsupportedAmong(diagnostics, toolchain_.folder() / "cuda_names.txt", request_.source);
    if (unsupported.empty()) return {report::CompileStatus::sourceAtFault, checked.errors};
    return {report::CompileStatus::unsupported, "", unsupported};
  }

  // If only the optimised build has failed, its PTX is empty and the program still runs.
  image_ = {readFile(scratch_.path() / "checked.ptx"), optimized.ptx, overrunsAmong(diagnostics)};
  image_.optimizedPtxForWideWarps = optimized.ptxForWideWarps;
  if (optimized.askedOptimizer) {
    const std::string settled = compileThroughIntermediateCode(ClangPass::checked).ptx;
    (settled.empty() ? image_.optimizedPtx : image_.checkedPtx) = settled;
    if (settled.empty()) image_.optimizedPtxForWideWarps.clear();
  }
  if (request_.counters && request_.ptxas) image_.resources = askPtxas(toolchain_, request_);
  return {report::CompileStatus::done, checked.errors};
}

}  // namespace gpulab::sim
