#include "base/text/suggestion.h"

#include <algorithm>

#include "base/text/words.h"

namespace gpulab {
namespace {

// The edit distance: the number of insertions, deletions, substitutions and swaps of adjacent letters.
size_t editsBetween(const std::string& a, const std::string& b) {
  std::vector edits(a.size() + 1, std::vector<size_t>(b.size() + 1));
  for (size_t i = 0; i <= a.size(); ++i) {
    for (size_t j = 0; j <= b.size(); ++j) {
      size_t& best = edits[i][j] = i + j;
      if (i == 0 || j == 0) continue;
      best = std::min({edits[i - 1][j] + 1, edits[i][j - 1] + 1, edits[i - 1][j - 1] + (a[i - 1] != b[j - 1])});
      bool swapped = i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1];
      if (swapped) best = std::min(best, edits[i - 2][j - 2] + 1);
    }
  }
  return edits[a.size()][b.size()];
}

}  // namespace

std::optional<std::string> closestName(const std::string& typed, const std::vector<std::string>& names) {
  constexpr size_t shortestPart = 3, longestTyped = 200;
  std::string wanted = squeezed(typed.substr(0, longestTyped));
  std::optional<std::string> closest;
  size_t fewest = wanted.size() / 3 + 1;
  for (const std::string& name : names) {
    std::string plain = squeezed(name);
    size_t edits = editsBetween(wanted, plain);
    bool oneHoldsTheOther = plain.find(wanted) != std::string::npos || wanted.find(plain) != std::string::npos;
    if (oneHoldsTheOther && std::min(wanted.size(), plain.size()) >= shortestPart) edits = std::min<size_t>(edits, 1);
    if (edits >= fewest) continue;
    fewest = edits;
    closest = name;
  }
  return closest;
}

}  // namespace gpulab
