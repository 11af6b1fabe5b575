// Code in a form that renaming and reformatting do not change.
#pragma once

#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "base/source/tokens.h"

namespace gpulab::classroom {

// A phrase is a token n-gram, about one statement long.
// Its identifiers are replaced by numbers, in order of appearance.
using NgramSet = std::set<std::string>;

// If a student adds fewer phrases than this to the device code, right answers are often equal by chance.
inline constexpr size_t fewestKernelPhrases = 60;

// Phrases take a hundred times the memory of their text, so a student's file is cut to this length first.
inline constexpr size_t mostBytesForPhrases = 256 << 10;

// Also tokenises the contents of raw strings, because they may hold a kernel that is compiled at run time.
std::vector<Token> tokensToCompare(std::string_view source);

// Drops what is trivial to change, such as comments, braces and `const`, and makes all integer types `int`.
std::vector<Token> essentialTokens(const std::vector<Token>& tokens);

// Whether tokens[index] is a name that a student could have chosen differently.
bool isFreeName(const std::vector<Token>& tokens, size_t index);

NgramSet wholePhrases(const std::string& source);

// Uses only the bodies of device functions, because the host code of most labs is the same in every answer.
NgramSet kernelPhrases(const std::string& source);

NgramSet without(NgramSet phrases, const NgramSet& given);

}  // namespace gpulab::classroom
