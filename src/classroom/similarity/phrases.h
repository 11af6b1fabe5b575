// Code in a form that renaming and reformatting do not change.
#pragma once

#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "base/source/tokens.h"

namespace gpulab::classroom {

// A phrase is a run of tokens about one statement long, with its names numbered in their order of appearance.
using PhraseSet = std::set<std::string>;

// Device code with fewer phrases of the student's own leaves right answers little room to differ.
inline constexpr size_t fewestKernelPhrases = 60;

// Phrases take a hundred times the memory of their text, so a student's file is cut to this length first.
inline constexpr size_t mostBytesForPhrases = 256 << 10;

// A raw string is split too, since it holds a kernel that is compiled at run time.
std::vector<Token> tokensToCompare(std::string_view source);

// Drops what is trivial to change, such as comments, braces and `const`, and makes all integer types `int`.
std::vector<Token> essentialTokens(const std::vector<Token>& tokens);

// Whether tokens[index] is a name that a student could have chosen differently.
bool isFreeName(const std::vector<Token>& tokens, size_t index);

PhraseSet wholePhrases(const std::string& source);

// Only from the bodies of device functions, since the host code of most labs is the same calls in every answer.
PhraseSet kernelPhrases(const std::string& source);

PhraseSet without(PhraseSet phrases, const PhraseSet& given);

}  // namespace gpulab::classroom
