#include "driver/ptxas.h"

#include <cstdio>
#include <sstream>

namespace gpulab::sim {
namespace {

// The figures of the functions that a kernel calls follow its own, and are added to them.
std::vector<KernelResources> resourcesIn(const std::string& log) {
  std::vector<KernelResources> kernels;
  std::istringstream lines(log);
  for (std::string line; std::getline(lines, line);) {
    if (line.find("Compiling entry function") != std::string::npos) {
      const std::size_t name = line.find('\'') + 1;
      kernels.push_back({line.substr(name, line.find('\'', name) - name)});
    }
    if (kernels.empty()) continue;
    if (int stack = 0, spills = 0; std::sscanf(line.c_str(), " %d bytes stack frame, %d", &stack, &spills) == 2) {
      kernels.back().stackBytes += stack;
      kernels.back().spillBytes += spills;
    }
    std::sscanf(line.c_str(), "ptxas info : Used %d registers", &kernels.back().registers);
  }
  return kernels;
}

}  // namespace

// PTX is generated and assembled in separate runs, and only the second run's output is parsed. The source could make
// the first run print false figures.
std::vector<KernelResources> askPtxas(const Toolchain& toolchain, const report::ObjectRequest& request) {
  const ScratchFolder scratch;
  const report::ObjectRequest toPtx{.source = request.source,
                                    .object = scratch.path() / "nvcc.ptx",
                                    .includeFolders = request.includeFolders,
                                    .definitions = request.definitions,
                                    .otherFlags = {"-w", "-ptx"}};
  if (!runTool(Flags{toolchain.nvidiaScript()} + toArguments(toPtx), {{"GPULAB_ARCHITECTURES", "90"}}).succeeded())
    return {};
  const Finished assembled =
      runTool({toolchain.nvidiaScript(), "assemble", toPtx.object}, {{"GPULAB_ARCHITECTURES", "90"}});
  return assembled.succeeded() ? resourcesIn(assembled.output + assembled.errors) : std::vector<KernelResources>();
}

}  // namespace gpulab::sim
