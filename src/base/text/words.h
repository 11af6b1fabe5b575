// Text as people save and type it.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace gpulab {

struct Encoding {
  std::string name = "UTF-8";  // As iconv knows it.
  std::string byteOrderMark{};
};

struct DecodedText {
  std::string utf8;
  Encoding encoding;
};

// Reads UTF-8, UTF-16, GBK and Windows-1252. Nothing if the bytes are not text.
std::optional<DecodedText> decodeText(std::string_view bytes);

// The reverse, which gives the same bytes for the same text.
std::string encodeText(std::string_view utf8, const Encoding& encoding);

// Of ASCII and Latin-1 letters.
std::string lowerCase(std::string_view text);

// Without spaces of any kind at either end.
std::string stripped(std::string_view text);

// The runs of letters and digits, in lower case.
std::vector<std::string> wordsOf(std::string_view text);

// Those joined, so that "Student ID" and "student_id" are the same.
std::string squeezed(std::string_view text);

bool isDigits(std::string_view text);

// To two decimals, with none to spare: 10, 7.5, 6.67.
std::string pointsText(double points);

}  // namespace gpulab
