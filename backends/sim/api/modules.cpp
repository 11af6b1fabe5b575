// Modules: PTX that the program loads while it runs.

#include "api/make_work.h"
#include "base/language/phrase.h"
#include "gpulab_sim/driver_api.h"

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

}  // namespace

CUresult cuModuleLoadData(CUmodule* module, const void* image) {
  return runDriverCall([&](Runtime& runtime) {
    require(module != nullptr && image != nullptr);
    const std::string_view text = static_cast<const char*>(image);
    if (text.find(".version") == std::string_view::npos || text.find(".target") == std::string_view::npos) {
      runtime.fail(cudaErrorInvalidKernelImage, FindingKind::invalidCall,
                   phrase("a module is loaded from what is not PTX"),
                   phrase("compile the source first, and load the code that the compiler gives"));
    }
    *module = runtime.modules.add(runtime.device(operation::Load{std::string(text), {}, true, currentHostPlace()}));
  });
}

// The module's code is kept, because queued work may still use it.
CUresult cuModuleUnload(CUmodule module) {
  return runDriverCall([&](Runtime& runtime) {
    runtime.lookUp(runtime.modules, module, translatable("module"));
    runtime.modules.objects.erase(module);
  });
}

CUresult cuModuleGetFunction(CUfunction* function, CUmodule module, const char* name) {
  return runDriverCall([&](Runtime& runtime) {
    require(function != nullptr && name != nullptr);
    const ModuleId id = runtime.lookUp(runtime.modules, module, translatable("module"));
    const auto facts = runtime.device(operation::FindKernel{id, name, currentHostPlace()});
    *function = runtime.moduleFunctions.add(module);
    runtime.kernels[*function] = {.module = id, .name = name, .isFound = true, .facts = facts};
  });
}

CUresult cuLaunchKernel(CUfunction function, unsigned gridX, unsigned gridY, unsigned gridZ, unsigned blockX,
                        unsigned blockY, unsigned blockZ, unsigned sharedBytes, CUstream stream, void** arguments,
                        void** extra) {
  return runDriverCall([&](Runtime& runtime) {
    runtime.lookUp(runtime.modules, runtime.lookUp(runtime.moduleFunctions, function, translatable("function")),
                   translatable("module"));
    if (extra != nullptr)
      runtime.dieOfUnsupported(phrase("a kernel's arguments from `extra`; pass an array of their addresses"));
    const cudaKernelNodeParams request{function, {gridX, gridY, gridZ}, {blockX, blockY, blockZ}, 0, arguments,
                                       nullptr};
    runtime.submit(runtime.stream(stream), makeLaunch(runtime, request, sharedBytes, false));
  });
}

cudaError_t cudaGetDriverEntryPoint(const char* name, void** function, unsigned long long /*flags*/) {
  return runApiCall([&](Runtime& runtime) {
    require(name != nullptr && function != nullptr);
    const std::map<std::string_view, void*> known{{"cuModuleLoadData", reinterpret_cast<void*>(cuModuleLoadData)},
                                                  {"cuModuleUnload", reinterpret_cast<void*>(cuModuleUnload)},
                                                  {"cuModuleGetFunction", reinterpret_cast<void*>(cuModuleGetFunction)},
                                                  {"cuLaunchKernel", reinterpret_cast<void*>(cuLaunchKernel)}};
    if (!known.contains(name)) runtime.dieOfUnsupported(phrase("the driver's function `{}`", name));
    *function = known.at(name);
  });
}
