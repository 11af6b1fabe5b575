#pragma once

#include "base/language/language.h"

namespace gpulab {

// Switches the language until this object is destroyed. An empty name changes nothing.
class LanguageScope {
 public:
  explicit LanguageScope(const std::string& name) : previous_(language()) {
    setLanguage(name.empty() ? previous_ : name);
  }
  LanguageScope(const LanguageScope&) = delete;
  LanguageScope& operator=(const LanguageScope&) = delete;
  ~LanguageScope() { setLanguage(previous_); }

 private:
  std::string previous_;
};

}  // namespace gpulab
