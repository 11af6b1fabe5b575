// On a GPU the timer runs in the student's own process, so the student's code can falsify the times. These checks
// cannot prove tampering. They tell the teacher which files to read.
#pragma once

#include <optional>
#include <string>

#include "base/language/phrase.h"

namespace gpulab::classroom {

// `symbols` is what `nm --portability --extern-only` says of the student's object.
std::optional<Phrase> signOfTampering(const std::string& symbols);

}  // namespace gpulab::classroom
