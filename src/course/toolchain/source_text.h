// Detects problems in source text that come from a Chinese input method or editor, and that compilers explain badly.
#pragma once

#include <optional>
#include <string>

#include "base/language/phrase.h"
#include "base/system/files.h"

namespace gpulab::course {

// Returns a compiler-style error for each full-width punctuation mark outside comments and strings.
Phrase fullWidthMessages(const Path& file, const std::string& bytes);

// The second byte of some GBK characters is a backslash. At the end of a comment, it makes the next line part of the
// comment. If the file has such characters, this returns its text in UTF-8, with a #line that keeps the file's name.
std::optional<std::string> withoutGbkBackslashes(const Path& file, const std::string& bytes);

}  // namespace gpulab::course
