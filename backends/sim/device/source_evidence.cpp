#include "device/source_evidence.h"

#include <fstream>
#include <regex>

#include "base/source/tokens.h"

namespace gpulab::sim {
namespace {

using Words = std::vector<std::string>;

struct Excerpt {
  Words upToLine;  // To the end of the line.
  Words ofLine;
};

Excerpt excerptOf(const SourceLine& place) {
  std::ifstream file(is_regular_file(std::filesystem::path(place.file)) ? place.file : "");
  std::string before, line;
  for (std::uint32_t number = 1; std::getline(file, line) && number < place.line; ++number) before += line + '\n';
  return {codeOf(before + line), codeOf(line)};
}

std::string joined(Words::const_iterator first, Words::const_iterator end) {
  std::string text;
  for (; first != end; ++first) text += *first;
  return text;
}

// The end of the bracket that opens at `open`, or of the words if it does not close.
Words::const_iterator afterBracket(Words::const_iterator open, Words::const_iterator end) {
  for (int depth = 0; open != end; ++open) {
    depth += static_cast<int>(*open == "(" || *open == "{") - static_cast<int>(*open == ")" || *open == "}");
    if (depth == 0) return open + 1;
  }
  return end;
}

struct Guard {
  std::string condition;
  bool leaves = false;  // It returns if the condition holds.
};

// The comparisons in this function that the line depends on. A loop counts if its variable is the line's whole index.
std::vector<Guard> guardsOf(const Excerpt& excerpt) {
  static const std::regex comparison(R"((\w*)[\])]*[<>])");
  const Words& words = excerpt.upToLine;
  const std::string line = joined(excerpt.ofLine.begin(), excerpt.ofLine.end());
  const auto lineStart = words.end() - std::min(std::ssize(words), std::ssize(excerpt.ofLine));
  std::vector<Guard> guards;
  for (auto word = words.begin(); word != words.end(); ++word) {
    if (*word == "__global__" || *word == "__device__") guards.clear();
    if ((*word != "if" && *word != "for" && *word != "while") || word + 1 == words.end()) continue;
    const auto body = afterBracket(word + 1, words.end());
    const std::string condition = joined(word + 1, body);
    std::smatch compared;
    if (body == words.end() || !std::regex_search(condition, compared, comparison)) continue;
    const auto end = *body == "{" ? afterBracket(body, words.end()) : std::find(body, words.end(), ";");
    const bool leaves =
        *word == "if" && (std::find(body, end, "return") != end || std::find(body, end, "continue") != end);
    const bool limitsIndex = *word == "if" || line.find('[' + compared.str(1) + ']') != std::string::npos;
    if (limitsIndex && (leaves || end > lineStart)) guards.push_back({condition, leaves && end <= lineStart});
  }
  return guards;
}

bool includesLimit(const Guard& guard) {
  static const std::regex upTo("<=[^0]"), beyond(R"([^-]>[^=>0])");
  return std::regex_search(guard.condition, guard.leaves ? beyond : upTo);
}

// Whether every runtime call on the line is a statement of its own.
bool discardsResults(const Excerpt& excerpt) {
  static const std::regex call("(cuda|hip|gpu|cu)[A-Z]\\w*");
  const Words& words = excerpt.upToLine;
  bool hasCall = false;
  for (auto word = words.end() - std::min(std::ssize(words), std::ssize(excerpt.ofLine)); word != words.end(); ++word) {
    if (word == words.begin() || word + 1 == words.end() || word[1] != "(" || !std::regex_match(*word, call)) continue;
    const std::string& before = word[-1];
    const bool isCastAway = before == ")" && word - words.begin() > 1 && word[-2] == "void";
    if (isCastAway ||
        (before != ";" && before != "{" && before != "}" && before != ")" && before != "," && before != "else"))
      return false;
    hasCall = true;
    word = afterBracket(word + 1, words.end()) - 1;
  }
  return hasCall;
}

}  // namespace

bool sourceShows(Evidence evidence, const SourceLine& line) {
  if (evidence == Evidence::none) return true;
  const Excerpt excerpt = excerptOf(line);
  switch (evidence) {
    case Evidence::guard: return !guardsOf(excerpt).empty();
    case Evidence::guardThatIncludesLimit: return std::ranges::any_of(guardsOf(excerpt), includesLimit);
    case Evidence::discardedResult: return discardsResults(excerpt);
    case Evidence::launch: return joined(excerpt.ofLine.begin(), excerpt.ofLine.end()).find("<<<") != std::string::npos;
    default:
      return std::ranges::any_of(excerpt.upToLine,
                                 [](const std::string& word) { return word.ends_with("AddressModeWrap"); });
  }
}

}  // namespace gpulab::sim
