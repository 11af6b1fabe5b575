#include "driver/unsupported.h"

#include <algorithm>
#include <set>
#include <sstream>

namespace gpulab::sim {
namespace {

using Names = std::set<std::string>;

// The simulator uses the system's own copies of these.
constexpr std::pair<std::string_view, std::string_view> optionalHeaders[] = {
    {"thrust/device_vector.h", "libthrust-dev"},
    {"thrust/host_vector.h", "libthrust-dev"},
    {"cub/cub.cuh", "libcub-dev"},
    {"cuda/atomic", "libcu++-dev"},
    {"omp.h", "libomp-dev"}};

Names readNames(const Path& file) {
  Names names;
  std::istringstream lines(readFile(file));
  for (std::string line; std::getline(lines, line);) {
    std::istringstream words(line.starts_with('#') ? "" : line);
    for (std::string word; words >> word;) names.insert(word);
  }
  return names;
}

bool startsWithAny(std::string_view name, std::initializer_list<std::string_view> starts) {
  return std::ranges::any_of(starts, [&](std::string_view start) { return name.starts_with(start); });
}

bool isVendorHeader(const std::string& name) {
  const bool isInFolder = name.find('/') != std::string::npos;
  return (isInFolder && startsWithAny(name, {"thrust/", "cub/", "cuda/", "hip", "roc", "cutlass/", "cute/", "nvtx3/",
                                             "cooperative_groups/", "nv/", "crt/"})) ||
         startsWithAny(name, {"cublas",    "cufft",      "curand",   "cusparse",     "cusolver",  "cudnn",
                              "cupti",     "cuda_",      "cudaGL",   "nccl",         "npp",       "nvml",
                              "nvjpeg",    "nvToolsExt", "hipblas",  "rocblas",      "nvJitLink", "nvshmem",
                              "nvperf",    "cutensor",   "cudaEGL",  "cudaProfiler", "hipfft",    "hiprand",
                              "hipsparse", "roctracer",  "surface_", "cudaTypedefs", "sm_"});
}

// The list has the runtime's names without their cuda or hip prefix, and the full names of device functions.
bool isVendorName(const std::string& name, const Names& names) {
  for (std::string_view prefix : {"cuda", "hip"}) {
    if (name.starts_with(prefix)) return names.contains(name.substr(prefix.size()));
  }
  return startsWithAny(name, {"__", "tex", "surf"}) && names.contains(name);
}

// Such as cuInit, CUcontext and cublasSgemm.
bool isLibraryName(const std::string& name) {
  const auto third = static_cast<unsigned char>(name.size() > 2 ? name[2] : '\0');
  return (name.starts_with("cu") && std::isupper(third) != 0) || (name.starts_with("CU") && std::islower(third) != 0) ||
         startsWithAny(name, {"CU_",       "CUDA_ERROR_", "CUDA_R_",   "CUDA_C_",  "cublas",
                              "CUBLAS_",   "CUBLASLT_",   "cufft",     "CUFFT_",   "curand",
                              "CURAND_",   "nvtx",        "NVTX_",     "nvrtc",    "hipblas",
                              "HIPBLAS_",  "hiprtc",      "roctx",     "__nv_",    "__builtin_amdgcn_",
                              "cudaLibXt", "cusparse",    "CUSPARSE_", "cusolver", "CUSOLVER_",
                              "hipfft",    "HIPFFT_",     "hiprand",   "HIPRAND_"});
}

// If one of the simulator's headers has the name, the program has only failed to include it.
bool isInHeaders(const std::string& name, const Path& folder) {
  const Path nvidiaHeaders = folder.parent_path() / "cuda/include";
  return runTool({"grep", "-RqwF", "-e", name, folder / "include", nvidiaHeaders}).succeeded();
}

// Whether the error is about a name that CUDA or HIP has, and not about a misspelling.
bool lacksName(const Diagnostic& error, const Names& names, const Path& folder) {
  const std::string name = error.quotedName();
  if (startsWithAny(error.message, {"no member named", "no type named", "no template named"})) {
    if (error.says({"in namespace 'cuda"})) return !error.says({"did you mean"});  // It is in a newer libcu++.
    const auto owners = {"' in 'cuda", "' in 'hip", "in namespace 'cooperative_groups", "in namespace 'nvcuda"};
    if (std::ranges::any_of(owners, [&](const char* owner) { return error.says({owner}); }))
      return names.contains('.' + name);
  } else if (!startsWithAny(error.message, {"use of undeclared identifier", "unknown type name"})) {
    return false;
  }
  const auto libraries = {"/thrust/", "/cub/", "/cccl/"};
  const bool isInLibrary =
      error.message.starts_with("use of undeclared") && std::ranges::any_of(libraries, [&](const char* library) {
        return error.file.find(library) != std::string::npos;
      });
  return isInLibrary || isVendorName(name, names) || (isLibraryName(name) && !isInHeaders(name, folder));
}

// An explicit initialiser on a __shared__ variable is an error in nvcc too, so it is not a limit of the simulator.
bool hasWrittenInitializer(const Diagnostic& error) {
  const std::size_t next = error.code.find_first_of(";=", std::max(error.column - 1, 0));
  return next != std::string::npos && error.code[next] == '=';
}

// Describes code that clang rejects and nvcc accepts with a warning.
Phrase whereClangIsStricter(const Diagnostic& error) {
  if (error.says({"initialization is not supported for __shared__"}) && !hasWrittenInitializer(error)) {
    return phrase(
        "the simulator does not have shared variables with a constructor or default values, which nvcc ignores; remove "
        "those");
  }
  if (error.says({"__host__ __device__ function ", " cannot overload __host__ function"})) {
    return phrase(
        "the simulator does not have a way to compile a declaration that lacks its definition's __host__ __device__; "
        "add those words to it");
  }
  if (error.says({"reference to __host__ ", " in __host__ __device__ function"})) {
    return phrase(
        "the simulator does not have __host__ __device__ functions that use host code; drop __device__, or test "
        "__CUDA_ARCH__ around that use");
  }
  return {};
}

// Describes the missing feature. Returns an empty phrase if the error is a mistake in the program.
Phrase whatIsLacking(const Diagnostic& error, const Names& names, const Path& folder) {
  const std::string name = error.quotedName();
  for (const auto& [start, package] : optionalHeaders) {
    if (error.says({" file not found"}) && name.starts_with(start))
      return phrase("the simulator cannot find the header <{}>; on Debian or Ubuntu it is in the package {}", name,
                    package);
  }
  if (error.says({" file not found"}) && isVendorHeader(name)) {
    return phrase("the simulator does not have the header <{}>", name);
  }
  if (lacksName(error, names, folder)) return phrase("the simulator does not have {}", '`' + name + '`');
  if (isLaunchFromDevice(error) || error.file.ends_with("cuda_device_runtime_api.h") ||
      error.says({"no matching function for call to 'gpulabLaunch"})) {
    return phrase(
        "the simulator does not have this form of launch from device code; name the kernel, with all of its template "
        "arguments");
  }
  if (error.says({"reference to __host__ function 'cudaDeviceSynchronize'"}) ||
      error.says({"no matching function for call to 'cudaDeviceSynchronize'"})) {
    return phrase(
        "the simulator does not have cudaDeviceSynchronize in device code, which CUDA 12 removed; launch what follows "
        "it into cudaStreamTailLaunch");
  }
  if (error.file.starts_with("/usr/include/hip/"))
    return phrase("the simulator does not have the header <{}>", error.file.substr(std::size("/usr/include")));
  if (constexpr std::string_view start = "error in backend: "; error.message.starts_with(start)) {
    constexpr std::size_t mostQuoted = 100;
    return phrase("the simulator does not have a way to compile this with the installed clang, which says: {}",
                  error.message.substr(start.size(), mostQuoted));
  }
  return whereClangIsStricter(error);
}

}  // namespace

std::vector<report::Finding> unsupportedAmong(const std::vector<Diagnostic>& diagnostics, const Path& folder,
                                              const Path& source) {
  const Names names = readNames(folder / "cuda_names.txt");
  std::vector<report::Finding> findings;
  for (const Diagnostic& diagnostic : diagnostics) {
    const Phrase lack = diagnostic.isError() ? whatIsLacking(diagnostic, names, folder) : Phrase();
    if (lack.empty() || std::ranges::count(findings, lack, &report::Finding::message) > 0) continue;
    const report::Location place = diagnostic.file.empty()
                                       ? report::Location{source, 1, 1}
                                       : report::Location{diagnostic.file, diagnostic.line, diagnostic.column};
    findings.push_back({.kind = report::FindingKind::unsupported, .message = lack, .locations = {place}});
  }
  return findings;
}

}  // namespace gpulab::sim
