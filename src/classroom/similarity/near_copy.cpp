#include "classroom/similarity/near_copy.h"

#include <algorithm>
#include <map>

#include "base/language/language.h"
#include "base/source/tokens.h"
#include "base/text/wording.h"
#include "base/text/words.h"

namespace gpulab::classroom {
namespace {

using PhraseSet = std::set<std::string>;

constexpr size_t phraseLength = 10;    // Tokens: about one statement.
constexpr size_t fewestPhrases = 60;   // In a kernel that leaves room for answers to differ.
constexpr size_t fewestInWhole = 120;  // Where less is left to write, right answers are the same file.
constexpr double nearShare = 0.85;
constexpr double wholeShare = 0.97;
constexpr size_t shortestComment = 30;  // Letters.

// A name that a student cannot choose.
bool isFixedWord(std::string_view word) {
  static const std::set<std::string_view> fixed = {
      "if",     "else",  "for", "while", "do",       "return",   "break",   "continue",  "switch",  "sizeof",
      "double", "float", "int", "void",  "blockDim", "blockIdx", "gridDim", "threadIdx", "warpSize"};
  return fixed.contains(word) || word.starts_with("__") || word.starts_with("atomic") || word.starts_with("gpu") ||
         word.starts_with("GPU_");
}

// Drops what can change with no thought, and evens out the vendors' prefixes and the types of integers.
std::vector<Token> essentialTokens(const std::vector<Token>& tokens) {
  static const std::set<std::string_view> dropped = {
      "{", "}", "const", "static", "inline", "__restrict__", "__forceinline__"};
  static const std::set<std::string_view> integers = {"int", "unsigned", "long", "size_t", "auto"};
  std::vector<Token> kept;
  for (Token token : tokens) {
    if (token.kind == Token::comment || token.kind == Token::directive || dropped.contains(token.text)) continue;
    if (integers.contains(token.text)) token.text = "int";
    if (token.text.starts_with("gpu") || token.text.starts_with("cuda") || token.text.starts_with("hip"))
      token.text = "gpu";
    if (token.text != "int" || kept.empty() || kept.back().text != "int") kept.push_back(token);
  }
  return kept;
}

// Every run of tokens, with its names numbered in their order of appearance, so that renaming changes nothing.
void addPhrases(const std::vector<Token>& tokens, PhraseSet& phrases) {
  std::vector<Token> code = essentialTokens(tokens);
  for (size_t start = 0; start + phraseLength <= code.size(); ++start) {
    std::map<std::string_view, size_t> names;
    std::string phrase;
    for (size_t i = start; i < start + phraseLength; ++i) {
      const Token& token = code[i];
      bool isMember = i > 0 && code[i - 1].text == "." && token.text.size() == 1;  // The x of threadIdx.x.
      if (token.kind == Token::word && !isMember && !isFixedWord(token.text)) {
        phrase += '$' + std::to_string(names.emplace(token.text, names.size()).first->second);
      } else {
        phrase += token.text;
      }
      phrase += ' ';
    }
    phrases.insert(phrase);
  }
}

PhraseSet wholePhrases(const std::string& source) {
  PhraseSet phrases;
  addPhrases(tokensOf(source), phrases);
  return phrases;
}

// Of the bodies of device functions. The host's part of a lab is the same calls in every answer.
PhraseSet kernelPhrases(const std::string& source) {
  PhraseSet phrases;
  std::vector<Token> body;
  bool onDevice = false;
  int depth = 0;
  for (const Token& token : tokensOf(source)) {
    if (depth == 0)
      onDevice = token.text == "__global__" || token.text == "__device__" || (onDevice && token.text != ";");
    if (onDevice && token.text == "{") ++depth;
    if (depth > 0) body.push_back(token);
    if (depth > 0 && token.text == "}" && --depth == 0) {
      addPhrases(std::exchange(body, {}), phrases);
      onDevice = false;
    }
  }
  return phrases;
}

PhraseSet commentsOf(const std::string& source) {
  PhraseSet comments;
  for (const Token& token : tokensOf(source)) {
    std::string letters = token.kind == Token::comment ? squeezed(token.text) : "";
    if (letters.size() >= shortestComment) comments.insert(letters);
  }
  return comments;
}

PhraseSet without(PhraseSet phrases, const PhraseSet& given) {
  std::erase_if(phrases, [&](const std::string& phrase) { return given.contains(phrase); });
  return phrases;
}

double shareFound(const PhraseSet& sought, const PhraseSet& within) {
  if (sought.empty()) return 0;
  return 1 - static_cast<double>(without(sought, within).size()) / static_cast<double>(sought.size());
}

}  // namespace

CopyDetector::CopyDetector(const course::Lab& lab) {
  std::string given;
  for (const char* name : {"starter.cu", "lab.h", "README.md", "lab.toml"}) {
    if (exists(lab.folder / name)) given += readFile(lab.folder / name) + '\n';
  }
  PhraseSet givenPhrases = wholePhrases(given);
  std::string givenLetters = squeezed(given);
  for (const char* name : {"solution.cu", "tuned.cu"}) {
    if (!exists(lab.folder / name)) continue;
    std::string source = readFile(lab.folder / name);
    PhraseSet kernels = without(kernelPhrases(source), givenPhrases);
    PhraseSet comments = commentsOf(source);
    std::erase_if(comments,
                  [&](const std::string& comment) { return givenLetters.find(comment) != std::string::npos; });
    solutions_.push_back(
        {name, kernels, without(wholePhrases(source), givenPhrases), comments, kernels.size() < fewestPhrases});
  }
}

std::optional<std::string> CopyDetector::suspicionOf(const std::string& source) const {
  constexpr size_t mostBytes = 256 << 10;  // Phrases take a hundred times the room of their text.
  std::string start = source.substr(0, mostBytes);
  PhraseSet phrases = wholePhrases(start), comments = commentsOf(start);
  for (const Solution& solution : solutions_) {
    double share = shareFound(solution.kernels, phrases);
    if (!solution.isShort && share >= nearShare) {
      return tr("a near copy of the lab's {}: it has {} of its kernels, names and layout aside", solution.name,
                percent(share));
    }
    if (shareFound(solution.comments, comments) > 0) {
      return tr("a near copy of the lab's {}: it has comments that only that file has", solution.name);
    }
    if (solution.isShort && solution.whole.size() >= fewestInWhole &&
        shareFound(solution.whole, phrases) >= wholeShare) {
      return tr(
          "perhaps a near copy of the lab's {}: the same but for names and layout, which in so short a lab can be "
          "chance",
          solution.name);
    }
  }
  return std::nullopt;
}

}  // namespace gpulab::classroom
