#include "cases.h"

namespace gpulab::hardware {

std::vector<std::string> expand(const std::string& pattern) {
  std::size_t open = pattern.find('{');
  if (open == std::string::npos) return {pattern};
  std::size_t close = pattern.find('}', open);
  std::vector<std::string> words;
  for (std::size_t start = open + 1; start <= close;) {
    std::size_t end = pattern.find_first_of(",}", start);
    for (const std::string& rest : expand(pattern.substr(close + 1))) {
      words.push_back(pattern.substr(0, open).append(pattern, start, end - start).append(rest));
    }
    start = end + 1;
  }
  return words;
}

int registerBits(const std::string& type) {
  if (type == "pred") return 1;
  if (type.ends_with("64")) return 64;
  return type.ends_with("16") || type.ends_with("8") ? 16 : 32;
}

}  // namespace gpulab::hardware
