// Modules: PTX that the program loads while it runs.

#include <unistd.h>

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

// `extra` is a list of keys and values, and gives all of the arguments in one buffer.
std::vector<void*> argumentsIn(void** extra, const RegisteredKernel& kernel) {
  std::vector<void*> arguments;
  for (; extra != nullptr && extra[0] != CU_LAUNCH_PARAM_END; extra += 2) {
    if (extra[0] != CU_LAUNCH_PARAM_BUFFER_POINTER) continue;
    for (const auto& [offset, bytes] : kernel.facts.parameters)
      arguments.push_back(static_cast<char*>(extra[1]) + offset);
  }
  return arguments;
}

}  // namespace

CUresult cuModuleLoadData(CUmodule* module, const void* image) {
  return runDriverCall([&](Runtime& runtime) {
    require(module != nullptr && image != nullptr);
    const std::string_view text = static_cast<const char*>(image);
    if (text.starts_with("\177ELF") || text.starts_with("\x50\xed\x55\xba") || text.starts_with("__CLANG_OFFLOAD"))
      runtime.dieOfUnsupported(phrase("a module of machine code; load PTX, or compile the source with NVRTC"));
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
    runtime.device(operation::FindKernel{id, name, Runtime::currentDevice, currentHostPlace()});
    *function = runtime.moduleFunctions.add(module);
    runtime.kernels[*function] = {.module = id, .name = name};
  });
}

CUresult cuModuleGetGlobal(CUdeviceptr* pointer, size_t* bytes, CUmodule module, const char* name) {
  return runDriverCall([&](Runtime& runtime) {
    require(name != nullptr);
    const ModuleId id = runtime.lookUp(runtime.modules, module, translatable("module"));
    const auto variable = runtime.device(operation::FindVariable{id, name, Runtime::currentDevice});
    if (pointer != nullptr) *pointer = variable.begin;
    if (bytes != nullptr) *bytes = variable.bytes;
  });
}

CUresult cuModuleLoad(CUmodule* module, const char* file) {
  if (file == nullptr || access(file, R_OK) != 0 || !is_regular_file(Path(file))) return CUDA_ERROR_FILE_NOT_FOUND;
  return cuModuleLoadData(module, readFile(file).c_str());
}

CUresult cuLaunchKernel(CUfunction function, unsigned gridX, unsigned gridY, unsigned gridZ, unsigned blockX,
                        unsigned blockY, unsigned blockZ, unsigned sharedBytes, CUstream stream, void** arguments,
                        void** extra) {
  return runDriverCall([&](Runtime& runtime) {
    runtime.lookUp(runtime.modules, runtime.lookUp(runtime.moduleFunctions, function, translatable("function")),
                   translatable("module"));
    std::vector<void*> unpacked = argumentsIn(extra, kernelBehind(runtime, function));
    if (extra != nullptr) arguments = unpacked.data();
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
                                                  {"cuModuleLoad", reinterpret_cast<void*>(cuModuleLoad)},
                                                  {"cuModuleGetGlobal", reinterpret_cast<void*>(cuModuleGetGlobal)},
                                                  {"cuLaunchKernel", reinterpret_cast<void*>(cuLaunchKernel)}};
    if (!known.contains(name)) runtime.dieOfUnsupported(phrase("the driver's function `{}`", name));
    *function = known.at(name);
  });
}
