// The calls that clang puts in each file's static constructor, to register its device code, kernels and variables.
#include "api/runtime.h"
#include "host/faults.h"

using namespace gpulab::sim;

namespace {

// A file whose registration is under way.
struct SourceFile {
  operation::Load load;
  std::vector<std::pair<const void*, const char*>> kernels{};  // Each one's stub and name.
};

std::vector<std::pair<const char*, const char*>>& managedSections() {
  static std::vector<std::pair<const char*, const char*>> sections;
  return sections;
}

bool isManaged(const char* hostCopy) {
  return std::ranges::any_of(
      managedSections(), [&](const auto& section) { return hostCopy >= section.first && hostCopy < section.second; });
}

}  // namespace

#pragma GCC visibility push(default)
extern "C" {

void gpulabSimVariableSections(char* managedBegin, char* managedEnd, char* deviceBegin, char* deviceEnd) {
  runApiCall([&](Runtime&) { managedSections().emplace_back(managedBegin, managedEnd); }, AfterFault::works);
  // The host copy of a device variable only identifies it. Any access to that copy is a bug, so make it fault.
  if (hostPageBytes() == watchedPageBytes) closePages(deviceBegin, deviceEnd);
}

void* __cudaRegisterFatBinary(const void* wrapper) {
  auto* file = new SourceFile;
  const auto unpack = [&](Runtime& runtime) {
    try {
      const DeviceImage image = unpackImage(static_cast<const char* const*>(wrapper)[1]);
      runtime.device.offer(image);
      file->load.ptx = image.checkedPtx;
    } catch (const gpulab::MalformedMessage&) {
      runtime.dieOfUnsupported(
          gpulab::phrase("a program that another version of gpulab has compiled; compile it again"));
    }
  };
  runApiCall(unpack, AfterFault::works);
  return file;
}

int __cudaRegisterFunction(void* file, const void* stub, const char* /*deviceFunction*/, const char* name,
                           int /*threadLimit*/, void* /*threadIndex*/, void* /*blockIndex*/, void* /*block*/,
                           void* /*grid*/, int* /*warpSize*/) {
  static_cast<SourceFile*>(file)->kernels.emplace_back(stub, name);
  return 0;
}

void __cudaRegisterVar(void* file, char* hostCopy, const char* /*deviceAddress*/, const char* name, int /*isExtern*/,
                       size_t /*bytes*/, int /*isConstant*/, int /*isGlobal*/) {
  static_cast<SourceFile*>(file)->load.variables.push_back({name, addressOf(hostCopy), isManaged(hostCopy)});
}

void __cudaRegisterFatBinaryEnd(void* handle) {
  const std::unique_ptr<SourceFile> file(static_cast<SourceFile*>(handle));
  const auto load = [&](Runtime& runtime) {
    const ModuleId module = runtime.device(file->load);
    for (const auto& [stub, name] : file->kernels) runtime.kernels.try_emplace(stub, RegisteredKernel{module, name});
  };
  runApiCall(load, AfterFault::works);
}

// The code is kept, because work may still be queued at exit.
void __cudaUnregisterFatBinary(void* /*file*/) {}
}
#pragma GCC visibility pop
