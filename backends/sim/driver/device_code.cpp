#include "driver/device_code.h"

#include <algorithm>
#include <future>
#include <sstream>

#include "driver/diagnostics.h"
#include "driver/error_summary.h"
#include "driver/intermediate_code.h"
#include "driver/ptxas.h"
#include "driver/unsupported.h"

namespace gpulab::sim {
namespace {

// How many functions have variables in local memory.
int countLocalArrays(std::string_view ptx) {
  int count = 0;
  for (std::size_t at = 0; (at = ptx.find("\t.local ", at)) != std::string_view::npos; ++at) ++count;
  return count;
}

bool usesRuntimeOnDevice(const Diagnostic& diagnostic) {
  return isLaunchFromDevice(diagnostic) || diagnostic.says({"reference to __host__ function 'cuda"}) ||
         diagnostic.says({"no matching function for call to 'cuda"});
}

}  // namespace

Flags userFlags(const report::ObjectRequest& request) {
  Flags flags;
  for (const Path& folder : request.includeFolders) flags.insert(flags.end(), {"-I", report::asArgument(folder)});
  for (const std::string& definition : request.definitions) flags.insert(flags.end(), {"-D", definition});
  for (const std::string& flag : request.otherFlags) {
    // Each pass has its own optimisation and debug information. Device code always links across files.
    const bool isIgnored = flag.starts_with("-O") || flag.starts_with("-g") || flag == report::relocatableFlag ||
                           flag == report::fastMathFlag;
    if (!isIgnored)
      flags.push_back(flag == report::perThreadStreamsFlag ? "-DCUDA_API_PER_THREAD_DEFAULT_STREAM" : flag);
  }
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
  const auto level = std::ranges::find_if(
      request_.otherFlags, [](const std::string& flag) { return flag.starts_with("-O") && flag != "-O0"; });
  const bool optimizesHost = pass == ClangPass::host && level != request_.otherFlags.end();
  // A finding needs the caller's frame, and a function that lacks its return statement must still return.
  const Flags optimization =
      optimizesHost ? Flags{*level, "-fno-optimize-sibling-calls", "-fno-strict-return", "-fno-strict-aliasing"}
                    : Flags();
  return toolchain_.command(pass, usesPrecompiledHeader_ && !optimizesHost) + optimization + userFlags(request_) +
         toolchain_.headerFlags() + workarounds_ + corrections_.flags() + Flags{report::asArgument(request_.source)};
}

// Stops before any of LLVM's passes, so that the code can be changed first.
Finished DeviceCodeCompiler::compileToIntermediateCode(ClangPass pass, const Flags& flags, std::string& code) const {
  const Path file = scratch_.path() / (pass == ClangPass::checked ? "checked-source.ll" : "source.ll");
  Finished finished =
      runTool(commandFor(pass) + flags + Flags{"-emit-llvm", "-Xclang", "-disable-llvm-passes", "-o", file});
  if (finished.succeeded())
    code = withWideCopies(withCubsPrefixSet(withoutOptimizerQueries(readFile(file))), pass == ClangPass::optimized);
  return finished;
}

Finished DeviceCodeCompiler::compileChecked(std::string& ptx) const {
  const Flags flags = dependencyFlags(request_) + Flags{withColors_ ? "-fcolor-diagnostics" : "-fno-color-diagnostics"};
  std::string code;
  Finished finished = compileToIntermediateCode(ClangPass::checked, flags, code);
  if (!finished.succeeded()) return finished;
  const Path intermediate = scratch_.path() / "checked.ll", output = scratch_.path() / "checked.ptx";
  writeFile(intermediate, code);
  const Finished generated =
      runTool(toolchain_.commandForIntermediateCode(ClangPass::checked) + Flags{intermediate, "-o", output});
  if (generated.succeeded()) ptx = readFile(output);
  finished.exit = generated.exit;
  finished.errors += generated.errors;
  return finished;
}

// The PTX is empty if clang fails.
std::string DeviceCodeCompiler::optimizedPtxOf(const std::string& intermediateCode, const std::string& name) const {
  const Path intermediate = scratch_.path() / (name + ".ll"), ptx = scratch_.path() / (name + ".ptx");
  writeFile(intermediate, withOpaqueBarriers(withRolledLoopsMarked(intermediateCode)));
  const auto compileWith = [&](const Flags& flags) {
    return runTool(toolchain_.commandForIntermediateCode(ClangPass::optimized) + flags + Flags{intermediate, "-o", ptx})
                   .succeeded()
               ? readFile(ptx)
               : "";
  };
  // nvcc unrolls loops that are about three times as long as clang's longest, and far longer ones if that lets it keep
  // an array in registers. It also inlines much longer functions.
  std::string code = compileWith({"-mllvm", "-unroll-threshold=450", "-mllvm", "-unroll-partial-threshold=37"});
  if (countLocalArrays(code) > 0) {
    std::string unrolled = compileWith({"-mllvm", "-unroll-threshold=4000", "-mllvm", "-unroll-partial-threshold=75",
                                        "-mllvm", "-inline-threshold=20000"});
    if (!unrolled.empty() && countLocalArrays(unrolled) < countLocalArrays(code)) return unrolled;
  }
  return code;
}

DeviceCodeCompiler::OptimizedBuild DeviceCodeCompiler::compileOptimized() const {
  std::string code;
  if (!compileToIntermediateCode(ClangPass::optimized, {}, code).succeeded()) return {};
  if (!usesWarpSize(code)) return {.ptx = optimizedPtxOf(code, "device")};
  auto wide = std::async(std::launch::async, [&] { return optimizedPtxOf(withWarpSize(code, 64), "wide"); });
  OptimizedBuild build{optimizedPtxOf(withWarpSize(code, 32), "device"), wide.get()};
  if (build.ptxForWideWarps.empty()) build.ptx.clear();
  return build;
}

// Adds flags that may let clang accept what nvcc does. Returns false if none is left to try.
bool DeviceCodeCompiler::addWorkarounds(const std::string& log) {
  constexpr const char* deviceRuntime = "cuda_device_runtime_api.h";
  const std::size_t before = workarounds_.size();
  const std::vector<Diagnostic> diagnostics = diagnosticsIn(log);
  if (std::ranges::count(workarounds_, deviceRuntime) == 0 && std::ranges::any_of(diagnostics, usesRuntimeOnDevice)) {
    workarounds_.insert(workarounds_.end(), {"-include", deviceRuntime});
  }
  const bool hasAdded = corrections_.correct(diagnostics) || workarounds_.size() > before;
  // Clang refuses a precompiled header after an upgrade of the system's headers.
  const bool refusesHeader = mentions(log, "PCH") || mentions(log, "precompiled") || mentions(log, "AST file");
  // A user's own text can be in the log, so only clang's fatal error counts here.
  if (refusesHeader && usesPrecompiledHeader_ && mentions(log, "fatal error: ")) toolchain_.discardCachedHeaders();
  return (hasAdded || refusesHeader) && (std::exchange(usesPrecompiledHeader_, false) || hasAdded);
}

CompileResult DeviceCodeCompiler::explainFailure(const std::string& log) const {
  const std::vector<Diagnostic> diagnostics = diagnosticsIn(log);
  auto unsupported = unsupportedAmong(diagnostics, toolchain_.folder(), request_.source);
  if (!unsupported.empty()) return {report::CompileStatus::unsupported, "", unsupported};
  const std::string summary = summaryOfErrors(diagnostics);
  return {report::CompileStatus::sourceAtFault, summary.empty() ? log : summary};
}

CompileResult DeviceCodeCompiler::compile() {
  Finished checked;
  std::string checkedPtx;
  OptimizedBuild optimized;
  do {
    std::future<OptimizedBuild> optimizing;
    if (request_.counters) {
      optimizing = std::async(std::launch::async, [this] { return compileOptimized(); });
    }
    checked = compileChecked(checkedPtx);
    if (optimizing.valid()) optimized = optimizing.get();
  } while (!checked.succeeded() && addWorkarounds(checked.errors));

  const std::vector<Diagnostic> diagnostics = diagnosticsIn(checked.errors);
  if (!checked.succeeded()) {
    if (checked.exit->signal != 0) checked.errors += fmt::format("clang died due to signal {}\n", checked.exit->signal);
    return explainFailure(checked.errors);
  }

  // If only the optimised build has failed, its PTX is empty and the program still runs.
  image_ = {checkedPtx, optimized.ptx, overrunsAmong(diagnostics)};
  image_.optimizedPtxForWideWarps = optimized.ptxForWideWarps;
  if (request_.counters && request_.ptxas) image_.resources = askPtxas(toolchain_, request_);
  return {report::CompileStatus::done, checked.errors};
}

}  // namespace gpulab::sim
