#pragma once

#include <clocale>

namespace gpulab {

// Switches this thread to a UTF-8 locale. libarchive converts names to the locale's encoding, and returns no name at
// all if that encoding cannot hold it.
class Utf8Locale {
 public:
  Utf8Locale() : locale_(newlocale(LC_CTYPE_MASK, "C.UTF-8", nullptr)), previous_(uselocale(locale_)) {}
  ~Utf8Locale() {
    uselocale(previous_);
    if (locale_ != nullptr) freelocale(locale_);
  }

 private:
  locale_t locale_, previous_;
};

}  // namespace gpulab
