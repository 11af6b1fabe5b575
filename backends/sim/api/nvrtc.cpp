// NVRTC: programs, their options, and the names of their kernels.
#include "nvrtc.h"

#include <fmt/core.h>

#include <algorithm>
#include <cstring>

#include "api/runtime.h"

using namespace gpulab::sim;

struct _nvrtcProgram {  // NOLINT(readability-identifier-naming): NVIDIA's name.
  std::vector<operation::Compile::Source> files;
  std::map<std::string, std::string> loweredNames;  // By expression.
  operation::Compile::Result compilation;
};

namespace {

constexpr std::string_view nameHolder = "gpulab_lowered_name_";

// Declares a device variable that holds each name expression. That instantiates a template, and puts the mangled name
// in the PTX.
std::string variablesHoldingNames(const _nvrtcProgram& program) {
  std::string text;
  int number = 0;
  for (const auto& [expression, name] : program.loweredNames)
    text += fmt::format("\n__device__ void* {}{} = (void*)({});", nameHolder, number++, expression);
  return text;
}

void readLoweredNames(_nvrtcProgram& program, const std::string& ptx) {
  int number = 0;
  for (auto& [expression, name] : program.loweredNames) {
    const std::string declaration = fmt::format("{}{} = ", nameHolder, number++);
    const std::size_t found = ptx.find(declaration);
    if (found == std::string::npos) continue;
    const std::size_t end = ptx.find_first_of(");", found);
    const std::size_t start = ptx.find_last_of("( ", end) + 1;  // The value is `name` or `generic(name)`.
    name = ptx.substr(start, end - start);
  }
}

nvrtcResult giveSize(const std::string& text, size_t* bytes) {
  if (bytes == nullptr) return NVRTC_ERROR_INVALID_INPUT;
  *bytes = text.size() + 1;
  return NVRTC_SUCCESS;
}

nvrtcResult giveText(const std::string& text, char* to) {
  if (to == nullptr) return NVRTC_ERROR_INVALID_INPUT;
  std::memcpy(to, text.c_str(), text.size() + 1);
  return NVRTC_SUCCESS;
}

}  // namespace

const char* nvrtcGetErrorString(nvrtcResult result) {
  static constexpr const char* names[] = {"NVRTC_SUCCESS",
                                          "NVRTC_ERROR_OUT_OF_MEMORY",
                                          "NVRTC_ERROR_PROGRAM_CREATION_FAILURE",
                                          "NVRTC_ERROR_INVALID_INPUT",
                                          "NVRTC_ERROR_INVALID_PROGRAM",
                                          "NVRTC_ERROR_INVALID_OPTION",
                                          "NVRTC_ERROR_COMPILATION",
                                          "NVRTC_ERROR_BUILTIN_OPERATION_FAILURE",
                                          "NVRTC_ERROR_NO_NAME_EXPRESSIONS_AFTER_COMPILATION",
                                          "NVRTC_ERROR_NO_LOWERED_NAMES_BEFORE_COMPILATION",
                                          "NVRTC_ERROR_NAME_EXPRESSION_NOT_VALID",
                                          "NVRTC_ERROR_INTERNAL_ERROR"};
  return result < std::size(names) ? names[result] : "NVRTC_ERROR unknown";
}

nvrtcResult nvrtcVersion(int* major, int* minor) {
  if (major == nullptr || minor == nullptr) return NVRTC_ERROR_INVALID_INPUT;
  *major = CUDART_VERSION / 1000;
  *minor = CUDART_VERSION % 1000 / 10;
  return NVRTC_SUCCESS;
}

nvrtcResult nvrtcCreateProgram(nvrtcProgram* program, const char* source, const char* name, int headerCount,
                               const char* const* headers, const char* const* headerNames) {
  if (program == nullptr) return NVRTC_ERROR_INVALID_PROGRAM;
  if (source == nullptr || headerCount < 0 || (headerCount > 0 && (headers == nullptr || headerNames == nullptr)))
    return NVRTC_ERROR_INVALID_INPUT;
  std::vector<operation::Compile::Source> files{{name != nullptr ? name : "", source}};
  for (int at = 0; at < headerCount; ++at) {
    if (headers[at] == nullptr || headerNames[at] == nullptr) return NVRTC_ERROR_INVALID_INPUT;
    files.push_back({headerNames[at], headers[at]});
  }
  *program = new _nvrtcProgram{std::move(files), {}, {}};
  return NVRTC_SUCCESS;
}

nvrtcResult nvrtcDestroyProgram(nvrtcProgram* program) {
  if (program == nullptr || *program == nullptr) return NVRTC_ERROR_INVALID_PROGRAM;
  delete std::exchange(*program, nullptr);
  return NVRTC_SUCCESS;
}

nvrtcResult nvrtcAddNameExpression(nvrtcProgram program, const char* expression) {
  if (program == nullptr) return NVRTC_ERROR_INVALID_PROGRAM;
  if (expression == nullptr) return NVRTC_ERROR_INVALID_INPUT;
  if (program->compilation.ptx) return NVRTC_ERROR_NO_NAME_EXPRESSIONS_AFTER_COMPILATION;
  program->loweredNames.try_emplace(expression);
  return NVRTC_SUCCESS;
}

nvrtcResult nvrtcCompileProgram(nvrtcProgram program, int optionCount, const char* const* options) {
  if (program == nullptr) return NVRTC_ERROR_INVALID_PROGRAM;
  if (optionCount < 0 || (optionCount > 0 && options == nullptr)) return NVRTC_ERROR_INVALID_INPUT;
  operation::Compile request{program->files, {}, currentHostPlace()};
  for (const char* option : std::span(options, optionCount)) {
    if (option == nullptr || *option != '-') return NVRTC_ERROR_INVALID_OPTION;
    request.options.emplace_back(option);
  }
  request.files[0].text += variablesHoldingNames(*program);

  operation::Compile::Result& compilation = program->compilation;
  const auto compile = [&](Runtime& runtime) { compilation = runtime.device(request); };
  if (runApiCall(compile, AfterFault::works) != cudaSuccess) return NVRTC_ERROR_INTERNAL_ERROR;
  if (!compilation.ptx) return NVRTC_ERROR_COMPILATION;
  readLoweredNames(*program, *compilation.ptx);
  return NVRTC_SUCCESS;
}

nvrtcResult nvrtcGetLoweredName(nvrtcProgram program, const char* expression, const char** name) {
  if (program == nullptr) return NVRTC_ERROR_INVALID_PROGRAM;
  if (expression == nullptr || name == nullptr) return NVRTC_ERROR_INVALID_INPUT;
  if (!program->compilation.ptx) return NVRTC_ERROR_NO_LOWERED_NAMES_BEFORE_COMPILATION;
  const auto found = program->loweredNames.find(expression);
  if (found == program->loweredNames.end() || found->second.empty()) return NVRTC_ERROR_NAME_EXPRESSION_NOT_VALID;
  *name = found->second.c_str();
  return NVRTC_SUCCESS;
}

nvrtcResult nvrtcGetProgramLogSize(nvrtcProgram program, size_t* bytes) {
  return program == nullptr ? NVRTC_ERROR_INVALID_PROGRAM : giveSize(program->compilation.log, bytes);
}

nvrtcResult nvrtcGetProgramLog(nvrtcProgram program, char* log) {
  return program == nullptr ? NVRTC_ERROR_INVALID_PROGRAM : giveText(program->compilation.log, log);
}

nvrtcResult nvrtcGetPTXSize(nvrtcProgram program, size_t* bytes) {
  return program == nullptr ? NVRTC_ERROR_INVALID_PROGRAM : giveSize(program->compilation.ptx.value_or(""), bytes);
}

nvrtcResult nvrtcGetPTX(nvrtcProgram program, char* ptx) {
  return program == nullptr ? NVRTC_ERROR_INVALID_PROGRAM : giveText(program->compilation.ptx.value_or(""), ptx);
}
