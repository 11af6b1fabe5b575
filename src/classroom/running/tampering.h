// On a GPU the timer runs in the student's own process, so code there can falsify what it reports. Nothing here proves
// that: it tells the teacher which files to read.
#pragma once

#include <optional>
#include <string>

#include "base/language/phrase.h"

namespace gpulab::classroom {

// `symbols` is what `nm --portability --extern-only` says of the student's object.
std::optional<Phrase> signOfTampering(const std::string& symbols);

}  // namespace gpulab::classroom
