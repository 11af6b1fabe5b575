// Modules: PTX that the program loads while it runs.
#include <fmt/core.h>
#include <fmt/format.h>

#include "base/language/language.h"
#include "gpulab_sim/driver_api.h"
#include "runtime/make_work.h"

using namespace gpulab;
using namespace gpulab::sim;

namespace {

// The driver's errors do not reach cudaGetLastError.
CUresult runDriverCall(const std::function<void(Runtime&)>& body) {
  const cudaError_t before = Runtime::lastError;
  const cudaError_t error = runApiCall(body);
  Runtime::lastError = before;
  return static_cast<CUresult>(error);
}

[[noreturn]] void failOnUnknownKernel(Runtime& runtime, const SourceUnit& unit, std::string_view name) {
  std::vector<std::string_view> kernels;
  for (const ParsedFunction& function : unit.modules[0].functions) {
    if (function.isKernel) kernels.push_back(function.name);
  }
  runtime.fail(cudaErrorSymbolNotFound, FindingKind::InvalidCall, tr("the module has no kernel named `{}`", name),
               tr("declare the kernel extern \"C\", or C++ adds the types of its parameters to its name"),
               {{kernels.empty() ? tr("it has no kernels")
                                 : tr("its kernels are {}", fmt::format("{}", fmt::join(kernels, ", ")))}});
}

}  // namespace

CUresult cuModuleLoadData(CUmodule* module, const void* image) {
  return runDriverCall([&](Runtime& runtime) {
    require(module != nullptr && image != nullptr);
    const std::string_view text = static_cast<const char*>(image);
    if (text.find(".version") == std::string_view::npos || text.find(".target") == std::string_view::npos) {
      runtime.fail(cudaErrorInvalidKernelImage, FindingKind::InvalidCall, tr("a module is loaded from what is not PTX"),
                   tr("compile the source first, and load the code that the compiler gives"));
    }
    SourceUnit& unit = runtime.device.program.add(std::string(text));
    unit.isModule = true;
    runtime.registry.link();
    *module = runtime.modules.add(&unit);
  });
}

// The code stays, for work that is still queued.
CUresult cuModuleUnload(CUmodule module) {
  return runDriverCall([&](Runtime& runtime) {
    runtime.lookUp(runtime.modules, module, translatable("module"));
    runtime.modules.objects.erase(module);
  });
}

CUresult cuModuleGetFunction(CUfunction* function, CUmodule module, const char* name) {
  return runDriverCall([&](Runtime& runtime) {
    require(function != nullptr && name != nullptr);
    const SourceUnit& unit = *runtime.lookUp(runtime.modules, module, translatable("module"));
    const auto found = unit.symbols.find(name);
    const ParsedFunction* kernel = found == unit.symbols.end() ? nullptr : found->second->definitions[0];
    if (kernel == nullptr || !kernel->isKernel) failOnUnknownKernel(runtime, unit, name);
    *function = runtime.moduleFunctions.add(module);
    runtime.registry.addKernel(unit, *function, name);
  });
}

CUresult cuLaunchKernel(CUfunction function, unsigned gridX, unsigned gridY, unsigned gridZ, unsigned blockX,
                        unsigned blockY, unsigned blockZ, unsigned sharedBytes, CUstream stream, void** arguments,
                        void** extra) {
  return runDriverCall([&](Runtime& runtime) {
    runtime.lookUp(runtime.modules, runtime.lookUp(runtime.moduleFunctions, function, translatable("function")),
                   translatable("module"));
    if (extra != nullptr)
      throw UnsupportedPtx(tr("a kernel's arguments from `extra`; pass an array of their addresses"));
    const cudaKernelNodeParams request{function, {gridX, gridY, gridZ}, {blockX, blockY, blockZ}, 0, arguments,
                                       nullptr};
    runtime.submit(runtime.stream(stream), makeLaunch(runtime, request, sharedBytes, false));
  });
}

cudaError_t cudaGetDriverEntryPoint(const char* name, void** function, unsigned long long /*flags*/) {
  return runApiCall([&](Runtime&) {
    require(name != nullptr && function != nullptr);
    const std::map<std::string_view, void*> known{{"cuModuleLoadData", reinterpret_cast<void*>(cuModuleLoadData)},
                                                  {"cuModuleUnload", reinterpret_cast<void*>(cuModuleUnload)},
                                                  {"cuModuleGetFunction", reinterpret_cast<void*>(cuModuleGetFunction)},
                                                  {"cuLaunchKernel", reinterpret_cast<void*>(cuLaunchKernel)}};
    if (!known.contains(name)) throw UnsupportedPtx(tr("the driver's function `{}`", name));
    *function = known.at(name);
  });
}
