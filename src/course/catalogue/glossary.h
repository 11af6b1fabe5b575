// The terms of data/glossary.toml.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/toml/toml_table.h"

namespace gpulab::course {

struct Term {
  Text group;
  std::string nvidia, amd, chinese;
  std::vector<std::string> otherNames;
  std::string lab;  // The lab that teaches the term. It may be empty.
  Text meaning;

  std::vector<std::string> names() const;
};

std::vector<Term> loadGlossary(const Path& file);

// Matches any of a term's names or their plurals. It ignores case, spaces and dashes.
std::optional<Term> findTerm(const std::vector<Term>& glossary, const std::string& name);

// A table for each group, in the current language.
std::string glossaryMarkdown(const std::vector<Term>& glossary);

}  // namespace gpulab::course
