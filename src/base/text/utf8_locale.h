#pragma once

#include <clocale>

namespace gpulab {

// libarchive gives names in the locale's encoding, and none at all where that cannot hold them.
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
