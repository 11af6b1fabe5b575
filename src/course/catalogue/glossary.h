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
  std::string lab;  // That teaches it; may be empty.
  Text meaning;

  std::vector<std::string> names() const;
};

std::vector<Term> loadGlossary(const Path& file);

// By any of its names, whatever their case, spacing and dashes, and in the plural too.
std::optional<Term> findTerm(const std::vector<Term>& glossary, const std::string& name);

// A table for each group, in the current language.
std::string glossaryMarkdown(const std::vector<Term>& glossary);

}  // namespace gpulab::course
