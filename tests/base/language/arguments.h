#pragma once

#include <regex>
#include <set>
#include <string>

// The arguments that a format uses, each as its number and its specification: "0", "1:.2f".
inline std::set<std::string> argumentsOf(const std::string& format) {
  static const std::regex field(R"(\{\{|\{(\d*)(:[^}]*)?\})");
  std::set<std::string> used;
  int next = 0;
  for (std::sregex_iterator match(format.begin(), format.end(), field), end; match != end; ++match) {
    if (match->str() != "{{")
      used.insert((match->length(1) > 0 ? match->str(1) : std::to_string(next++)) + match->str(2));
  }
  return used;
}

// fmt refuses a format that numbers only some of its fields.
inline bool mixesNumberedFields(const std::string& format) {
  static const std::regex numbered(R"(\{\d)"), unnumbered(R"(\{[:}])");
  return std::regex_search(format, numbered) && std::regex_search(format, unnumbered);
}

#define CHECK_SAME_ARGUMENTS(english, chinese)           \
  do {                                                   \
    INFO(english, " -> ", chinese);                      \
    CHECK(argumentsOf(english) == argumentsOf(chinese)); \
    CHECK_FALSE(mixesNumberedFields(chinese));           \
  } while (false)
