// Reads the course's TOML files strictly: a misspelt key or a value of the wrong type is an Error with its line.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/language/phrase.h"
#include "base/system/files.h"

namespace gpulab {

// Text for a student, in English and optionally Chinese. In TOML it is a string, or a table of `en` and `zh`.
struct Text {
  std::string en;
  std::string zh;

  const std::string& in(std::string_view language) const { return language == "zh" && !zh.empty() ? zh : en; }
  Phrase asPhrase() const { return phraseInBothLanguages(en, zh.empty() ? en : zh); }
};

// The text as a TOML string, with its quotes.
std::string tomlString(const std::string& text);

class TomlTable {
 public:
  // Also checks the file's `format`.
  static TomlTable load(const Path& file);

  // For a file that a teacher types: `format` may be left out, and keys may be in any letter case.
  static TomlTable parseLeniently(const std::string& text, const Path& file) { return parse(text, file, true); }

  void allowOnly(const std::vector<std::string_view>& allowed) const;
  bool has(std::string_view key) const;
  bool isTable(std::string_view key) const;
  bool isNumber(std::string_view key) const;
  std::vector<std::string> keys() const;  // In the file's order.

  // These throw Error if the key is missing.
  std::string string(std::string_view key) const;
  double number(std::string_view key) const;
  bool boolean(std::string_view key) const;
  std::string timeText(std::string_view key) const;  // A string, or a date of TOML's own as text.
  Text text(std::string_view key) const;
  Text asText() const;
  TomlTable table(std::string_view key) const;

  // These return an empty list if the key is missing.
  std::vector<std::string> strings(std::string_view key) const;
  std::vector<TomlTable> tables(std::string_view key) const;

  // Names the key's line, or the table's if it has no such key.
  [[noreturn]] void fail(std::string_view key, const std::string& message) const;

 private:
  struct Node;
  explicit TomlTable(std::shared_ptr<const Node> node) : node_(std::move(node)) {}
  static TomlTable parse(const std::string& text, const Path& file, bool lenient);

  template <typename T>
  T value(std::string_view key, const std::string& expected) const;

  std::shared_ptr<const Node> node_;
};

}  // namespace gpulab
