#include "runtime/host_lines.h"

#include <dlfcn.h>
#include <fmt/core.h>
#include <link.h>
#include <unistd.h>
#include <unwind.h>

#include <filesystem>
#include <sstream>

#include "runtime/child_process.h"

namespace gpulab::sim {
namespace {

struct Unwinding {
  CallStack stack{};
  std::size_t count = 0;
};

// Where this library's code lies. Its frames say nothing about the program.
std::pair<std::uintptr_t, std::uintptr_t> findOwnCode() {
  std::pair<std::uintptr_t, std::uintptr_t> range;
  dl_iterate_phdr(
      [](dl_phdr_info* object, std::size_t, void* result) {
        for (const auto& segment : std::span(object->dlpi_phdr, object->dlpi_phnum)) {
          const std::uintptr_t begin = object->dlpi_addr + segment.p_vaddr;
          if (segment.p_type != PT_LOAD || reinterpret_cast<std::uintptr_t>(&findOwnCode) - begin >= segment.p_memsz)
            continue;
          *static_cast<decltype(range)*>(result) = {begin, begin + segment.p_memsz};
          return 1;
        }
        return 0;
      },
      &range);
  return range;
}

_Unwind_Reason_Code addFrame(_Unwind_Context* context, void* data) {
  static const auto ownCode = findOwnCode();
  auto& unwinding = *static_cast<Unwinding*>(data);
  int isExact = 0;  // It is for the frame that a signal interrupted; the others point behind their calls.
  const std::uintptr_t next = _Unwind_GetIPInfo(context, &isExact);
  if (next == 0) return _URC_END_OF_STACK;
  if (next < ownCode.first || next >= ownCode.second) {
    unwinding.stack[unwinding.count++] = reinterpret_cast<void*>(isExact != 0 ? next : next - 1);
  }
  return unwinding.count + 1 == unwinding.stack.size() ? _URC_END_OF_STACK : _URC_NO_REASON;
}

// addr2line answers with a function's name and then `file:line`, for each frame and each call inlined into it.
std::optional<SourceLine> firstUserLine(const std::string& answer) {
  std::istringstream lines(answer);
  for (std::string function, place; std::getline(lines, function) && std::getline(lines, place);) {
    place = place.substr(0, place.rfind(" (discriminator"));
    const std::size_t colon = place.rfind(':');
    if (colon == std::string::npos || function.find("__device_stub__") != std::string::npos) continue;
    const auto line = static_cast<std::uint32_t>(std::strtoul(&place[colon + 1], nullptr, 10));
    place.resize(colon);
    if (line != 0 && !isLibraryFile(place)) return SourceLine{std::filesystem::path(place).lexically_normal(), line, 0};
  }
  return std::nullopt;
}

}  // namespace

Place currentHostPlace() {
  Unwinding unwinding;
  _Unwind_Backtrace(addFrame, &unwinding);
  return {noSite, unwinding.stack};
}

bool crossesStackFrames(Address begin, std::size_t bytes) {
  struct Search {
    Address begin;
    std::size_t bytes;
    bool found;
  } search{begin, bytes, false};
  if (begin < reinterpret_cast<Address>(&search)) return false;
  _Unwind_Backtrace(
      [](_Unwind_Context* context, void* data) {
        auto& range = *static_cast<Search*>(data);
        const Address boundary = _Unwind_GetCFA(context);
        range.found |= boundary > range.begin && boundary - range.begin < range.bytes;
        return _URC_NO_REASON;
      },
      &search);
  return search.found;
}

const std::optional<SourceLine>& HostLines::lineOf(const CallStack& stack) {
  const auto [entry, added] = known.try_emplace(stack);
  if (!added) return entry->second;
  std::vector<std::string> command{"addr2line", "-f", "-i", "-e", fmt::format("/proc/{}/exe", getpid())};
  const std::size_t options = command.size();
  for (void* frame : stack) {
    Dl_info symbol;
    link_map* object = nullptr;
    const bool found =
        frame != nullptr && dladdr1(frame, &symbol, reinterpret_cast<void**>(&object), RTLD_DL_LINKMAP) != 0;
    const bool isInProgram = found && object->l_name[0] == '\0';
    if (isInProgram) command.push_back(fmt::format("{:#x}", reinterpret_cast<std::uintptr_t>(frame) - object->l_addr));
  }
  if (command.size() > options)
    entry->second = firstUserLine(runChild(std::move(command), ChildErrors::Dropped).output);
  return entry->second;
}

}  // namespace gpulab::sim
