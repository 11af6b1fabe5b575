#pragma once

#include "language/language.h"

namespace gpulab::classroom {

// Speaks an assignment's language for a while. An empty name changes nothing.
class LanguageScope {
 public:
  explicit LanguageScope(const std::string& name) : previous_(language()) {
    setLanguage(name.empty() ? previous_ : name);
  }
  ~LanguageScope() { setLanguage(previous_); }

 private:
  std::string previous_;
};

}  // namespace gpulab::classroom
