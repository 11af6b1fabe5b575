#include "driver/intermediate_code.h"

#include <fmt/format.h>

#include <algorithm>
#include <regex>
#include <set>
#include <sstream>

#include "base/utility/split_lines.h"

namespace gpulab::sim {
namespace {

constexpr std::string_view warpSizeDeclaration = "\n@warpSize = external ";

// The names of the loops' metadata, such as "!42". A loop's counter is taken to be the last sum in its body.
std::set<std::string> wrappingLoopsIn(const std::string& intermediateCode) {
  static const std::regex addition(R"(^  %\S+ = (?:add|sub) (nsw )?i(?:32|64) %[^,]+, (%)?)");
  constexpr std::string_view loopMark = "!llvm.loop ";
  std::set<std::string> loops;
  bool lastSumWraps = false;
  for (const std::string_view line : splitLines(intermediateCode)) {
    if (!line.starts_with("  ")) lastSumWraps = false;
    std::match_results<std::string_view::const_iterator> sum;
    if (line.starts_with("  %") &&
        std::regex_search(line.begin(), line.end(), sum, addition, std::regex_constants::match_continuous)) {
      lastSumWraps = !sum[1].matched && sum[2].matched;
    }
    const std::size_t mark = line.starts_with("  br ") ? line.find(loopMark) : std::string::npos;
    if (mark != std::string::npos && lastSumWraps) loops.emplace(line.substr(mark + loopMark.size()));
  }
  return loops;
}

}  // namespace

std::string withoutOptimizerQueries(const std::string& intermediateCode) {
  std::string settled;
  std::istringstream lines(intermediateCode);
  for (std::string line; std::getline(lines, line); settled += line + '\n') {
    const std::size_t call = line.starts_with("  %") ? line.find(" = call ") : std::string::npos;
    if (call == std::string::npos) continue;
    const std::string_view callee = std::string_view(line).substr(call, line.find('(', call) - call);
    if (callee.find(" @llvm.is.constant.") != std::string::npos) {
      line = line.substr(0, call) + " = or i1 false, false";
    } else if (callee.find(" @llvm.objectsize.") != std::string::npos) {
      const bool asksForLeast = line.substr(line.find(", i1 ", call)).starts_with(", i1 true");
      line = line.substr(0, call) + (asksForLeast ? " = or i64 0, 0" : " = or i64 0, -1");
    }
  }
  return settled;
}

bool usesWarpSize(const std::string& intermediateCode) {
  return intermediateCode.find(warpSizeDeclaration) != std::string::npos;
}

std::string withWarpSize(std::string intermediateCode, int lanes) {
  const std::size_t start = intermediateCode.find(warpSizeDeclaration), end = intermediateCode.find(',', start);
  return intermediateCode.replace(start, end - start,
                                  fmt::format("\n@warpSize = internal addrspace(4) constant i32 {}", lanes));
}

std::string withRolledLoopsMarked(const std::string& intermediateCode) {
  const std::set<std::string> loops = wrappingLoopsIn(intermediateCode);
  const auto nameOf = [](std::string_view line) { return std::string(line.substr(0, line.find(' '))); };
  std::vector<std::string> pragmas;
  for (const std::string_view line : splitLines(intermediateCode)) {
    if (line.starts_with('!') && line.find("llvm.loop.unroll") != std::string::npos)
      pragmas.push_back(' ' + nameOf(line));
  }
  std::string marked;
  for (const std::string_view line : splitLines(intermediateCode)) {
    const auto isInLine = [&](const std::string& pragma) {
      return line.find(pragma + ',') != std::string::npos || line.ends_with(pragma + '}');
    };
    if (line.starts_with('!') && loops.contains(nameOf(line)) && std::ranges::none_of(pragmas, isInLine)) {
      marked.append(line.substr(0, line.size() - 1)).append(R"(, !{!"llvm.loop.unroll.disable"}})");
    } else if (line.starts_with('!') && line.ends_with(R"(!{!"llvm.loop.unroll.count", i32 1})")) {
      marked += nameOf(line) + R"( = !{!"llvm.loop.unroll.disable"})";
    } else {
      marked += line;
    }
    marked += '\n';
  }
  return marked;
}

}  // namespace gpulab::sim
