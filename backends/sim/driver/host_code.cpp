#include "driver/host_code.h"

#include <set>
#include <sstream>

namespace gpulab::sim {
namespace {

CompileResult resultOf(const Finished& tool) {
  return {tool.succeeded() ? report::CompileStatus::done : report::CompileStatus::sourceAtFault,
          tool.output + tool.errors};
}

// From lines such as `.visible .global .align 4 .u32 counter = 1;`.
std::set<std::string> deviceVariablesIn(const std::string& ptx) {
  std::set<std::string> names;
  std::istringstream lines(ptx);
  for (std::string line; std::getline(lines, line);) {
    if (line.starts_with(".visible ")) line.erase(0, line.find(' ') + 1);
    if (!line.starts_with(".global ") && !line.starts_with(".const ")) continue;
    line.erase(std::min(line.find_first_of("[=;"), line.size()));
    line.erase(line.find_last_not_of(' ') + 1);
    const std::string name = line.substr(line.rfind(' ') + 1);
    if (name.find('$') == std::string::npos) names.insert(name);  // Those are the compiler's own, such as strings.
  }
  return names;
}

// Moves the host's copies of the device variables to pages of their own, which the runtime closes to the host.
Finished isolateDeviceVariables(const std::string& ptx, const Path& object) {
  Flags moves;
  for (const std::string& name : deviceVariablesIn(ptx)) {
    moves.insert(moves.end(), {"--set-section-alignment", ".bss." + name + "=4096", "--rename-section",
                               ".bss." + name + "=gpulab_device"});
  }
  return moves.empty() ? Finished{Exit(), "", ""}
                       : runTool(Flags{"objcopy"} + moves + Flags{report::asArgument(object)});
}

CompileResult compileC(const Toolchain& toolchain, const report::ObjectRequest& request) {
  return resultOf(runTool(Flags{toolchain.clang(), "-c", "-x", "c", "-gline-tables-only", "-gdwarf-4"} +
                          userFlags(request) + dependencyFlags(request) +
                          Flags{report::asArgument(request.source), "-o", report::asArgument(request.object)}));
}

}  // namespace

CompileResult compileObject(const Toolchain& toolchain, const report::ObjectRequest& request, bool withColors) {
  if (request.source.extension() == ".c") return compileC(toolchain, request);

  DeviceCodeCompiler compiler(toolchain, request, withColors);
  CompileResult device = compiler.compile();
  if (device.status != report::CompileStatus::done) return device;

  const ScratchFolder scratch;
  const Path image = request.imageFile.empty() ? scratch.path() / "image" : request.imageFile;
  writeFile(image, packImage(compiler.image()));
  Finished last =
      runTool(compiler.commandFor(ClangPass::host) +
              Flags{"-Xclang", "-fcuda-include-gpubinary", "-Xclang", image, "-o", report::asArgument(request.object)});
  if (last.succeeded()) last = isolateDeviceVariables(compiler.image().checkedPtx, request.object);
  CompileResult result = resultOf(last);
  result.messages.insert(0, device.messages);
  return result;
}

CompileResult linkProgram(const Toolchain& toolchain, const Path& program, const Flags& inputs) {
  const Path& folder = toolchain.folder();
  return resultOf(runTool(Flags{toolchain.clang(), "-o", report::asArgument(program)} + inputs +
                          Flags{folder / "section_ends.s", folder / "libgpulab_sim.so", "-Xlinker", "-rpath",
                                "-Xlinker", folder, "-pthread"}));
}

}  // namespace gpulab::sim
