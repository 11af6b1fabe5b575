// Decodes the bytes of a file or a file name as text. This is the only place in gpulab that does so.
#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace gpulab {

struct Encoding {
  std::string name = "UTF-8";  // As iconv knows it.
  std::string byteOrderMark{};
};

struct DecodedText {
  std::string utf8;
  Encoding encoding;
};

// Reads UTF-8, UTF-16, GBK and Windows-1252. Returns nothing if the bytes are not text.
std::optional<DecodedText> decodeText(std::string_view bytes);

// The reverse, which gives the same bytes for the same text. The encoding must have all of the text's characters.
std::string encodeText(std::string_view utf8, const Encoding& encoding);

// Excel and browsers need a byte order mark to read more than ASCII, and scripts are better off without one.
std::string withMarkIfNeeded(const std::string& utf8);

// Returns a source file as UTF-8: without its BOM, and converted if it is GBK. Each invalid byte becomes U+FFFD.
std::string decodeSource(std::string_view bytes);

// Bytes that are not part of a UTF-8 character become U+FFFD.
std::string withValidUtf8(std::string_view bytes);

}  // namespace gpulab
