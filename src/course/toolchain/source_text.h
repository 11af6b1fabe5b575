// Troubles in a source file's text that compilers explain badly, and that come with a Chinese input method or editor.
#pragma once

#include <optional>
#include <string>

#include "base/language/phrase.h"
#include "base/system/files.h"

namespace gpulab::course {

// A compiler's kind of message for each line that has full-width punctuation outside comments and strings.
Phrase fullWidthMessages(const Path& file, const std::string& bytes);

// The second byte of some GBK characters is a backslash, which at the end of a comment swallows the next line. If the
// file has such characters: the same in UTF-8, still under the file's name.
std::optional<std::string> withoutGbkBackslashes(const Path& file, const std::string& bytes);

}  // namespace gpulab::course
