#include "driver/intermediate_code.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <numeric>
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

constexpr int pieceBytes = 16;

// Copies a piece as four words that the optimiser cannot see into. Unlike a vector, words can be split into halves in
// registers, and the code generator joins them again into one access of memory.
std::string copyAsHiddenWords(int piece, const std::string& pointer) {
  constexpr int words = pieceBytes / 4;
  std::string loads, stores;
  for (int word = piece * words; word < (piece + 1) * words; ++word) {
    const int alignment = std::gcd(pieceBytes, 4 * word);
    loads += fmt::format(
        "  %from{0} = getelementptr inbounds i32, {1} %wideFrom, i64 {0}\n"
        "  %word{0} = load i32, {1} %from{0}, align {2}\n",
        word, pointer, alignment);
    stores += fmt::format(
        "  %hidden{0} = call i32 asm \"mov.b32 $0, $1;\", \"=r,r\"(i32 %word{0}) nounwind readnone willreturn\n"
        "  %to{0} = getelementptr inbounds i32, {1} %wideTo, i64 {0}\n"
        "  store i32 %hidden{0}, {1} %to{0}, align {2}\n",
        word, pointer, alignment);
  }
  return loads + stores;
}

std::string copyAsVector(int piece, const std::string& pointer) {
  return fmt::format(
      "  %to{0} = getelementptr <4 x i32>, {1} %wideTo, i64 {0}\n"
      "  %from{0} = getelementptr <4 x i32>, {1} %wideFrom, i64 {0}\n"
      "  %value{0} = load <4 x i32>, {1} %from{0}, align 16\n"
      "  store <4 x i32> %value{0}, {1} %to{0}, align 16\n",
      piece, pointer);
}

// It takes the arguments of llvm.memcpy. Up to LLVM 14 a pointer's type says what it points to.
std::string wideCopyFunction(int bytes, const std::string& pointer, bool hidesWords) {
  const std::string typed = hidesWords ? "i32*" : "<4 x i32>*", wide = pointer == "ptr" ? pointer : typed;
  std::string code = fmt::format(
      "define internal void @gpulab.copy{0}({1} %to, {1} %from, i64 %bytes, i1 %volatile) alwaysinline nounwind {{\n"
      "  %wideTo = bitcast {1} %to to {2}\n  %wideFrom = bitcast {1} %from to {2}\n",
      bytes, pointer, wide);
  for (int piece = 0; piece < bytes / pieceBytes; ++piece) {
    code += hidesWords ? copyAsHiddenWords(piece, wide) : copyAsVector(piece, wide);
  }
  return code + "  ret void\n}\n";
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

std::string withWideCopies(const std::string& intermediateCode, bool isOptimized) {
  constexpr int mostBytes = 64;
  // If the optimiser sees that the words are used as halves, it splits the access, since PTX has no vector of eight.
  const bool hidesWords = isOptimized && intermediateCode.find("\n%struct.__half = ") != std::string::npos;
  static const std::regex alignedCopy(
      R"(  call void @llvm\.memcpy\.p0(?:i8)?\.p0(?:i8)?\.i64)"
      R"((\((i8\*|ptr) align (?:16|32) .*, \2 align (?:16|32) .*, i64 (\d\d), i1 false\).*))");
  constexpr std::size_t longestLine = 2000;  // std::regex recurses for each character.
  std::string widened;
  std::map<int, std::string> pointerTypeForSize;
  for (const std::string_view line : splitLines(intermediateCode)) {
    std::match_results<std::string_view::const_iterator> copy;
    const bool isCopy = line.starts_with("  call void @llvm.memcpy") && line.size() < longestLine &&
                        std::regex_match(line.begin(), line.end(), copy, alignedCopy);
    const int bytes = isCopy ? std::stoi(copy[3]) : 1;
    if (bytes % pieceBytes == 0 && bytes <= mostBytes) {
      widened += fmt::format("  call void @gpulab.copy{}{}\n", bytes, copy.str(1));
      pointerTypeForSize[bytes] = copy[2];
    } else {
      widened.append(line) += '\n';
    }
  }
  for (const auto& [bytes, pointer] : pointerTypeForSize) widened += wideCopyFunction(bytes, pointer, hidesWords);
  return widened;
}

std::string withCubsPrefixSet(const std::string& intermediateCode) {
  constexpr std::string_view function = "17ComputeWarpPrefix", allocation = " = alloca ";
  if (intermediateCode.find(function) == std::string::npos) return intermediateCode;
  const bool hasOpaquePointers = intermediateCode.find(" = alloca ptr,") != std::string::npos;
  std::string set;
  bool isInFunction = false;
  for (const std::string_view line : splitLines(intermediateCode)) {
    set.append(line) += '\n';
    if (line.starts_with("define "))
      isInFunction = line.find("@_ZN3cub") != std::string::npos && line.find(function) != std::string::npos;
    const std::size_t endOfName = isInFunction ? line.find(allocation) : std::string::npos;
    if (endOfName == std::string::npos) continue;
    const std::size_t start = endOfName + allocation.size();
    const std::string type(line.substr(start, line.rfind(", align ") - start));
    set += fmt::format("  store {} zeroinitializer, {}{}\n", type, hasOpaquePointers ? "ptr" : type + '*',
                       line.substr(0, endOfName));
  }
  return set;
}

std::string withOpaqueBarriers(const std::string& intermediateCode) {
  constexpr std::string_view fence = "  call void asm sideeffect \"\", \"~{memory}\"()\n";
  std::string fenced;
  for (const std::string_view line : splitLines(intermediateCode)) {
    const bool isBarrier = line.starts_with("  ") && (line.find(" @llvm.nvvm.bar") != std::string::npos ||
                                                      line.find(" @llvm.nvvm.membar") != std::string::npos);
    fenced += fmt::format("{0}{1}\n{0}", isBarrier ? fence : "", line);
  }
  return fenced;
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
