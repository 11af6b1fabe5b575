#include "device/host_lines.h"

#include <sstream>

#include "driver/toolchain.h"

namespace gpulab::sim {
namespace {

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

const std::optional<SourceLine>& HostLines::lineOf(const CallStack& stack) {
  const auto [entry, added] = known.try_emplace(stack);
  if (!added || stack[0] == 0) return entry->second;
  Flags command{"addr2line", "-f", "-i", "-e", program};
  for (const std::uint64_t frame : stack) {
    if (frame != 0) command.push_back(fmt::format("{:#x}", frame));
  }
  try {
    entry->second = firstUserLine(runTool(command).output);
  } catch (const std::system_error&) {  // Without addr2line, a finding only lacks its line.
  }
  return entry->second;
}

}  // namespace gpulab::sim
