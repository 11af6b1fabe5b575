#include "base/text/encoding.h"

#include <iconv.h>
#include <unicode/ucnv.h>
#include <unicode/unistr.h>

#include <algorithm>
#include <cstdint>
#include <vector>

namespace gpulab {
namespace {

std::optional<std::string> converted(std::string_view bytes, const std::string& from, const std::string& to) {
  iconv_t converter = iconv_open(to.c_str(), from.c_str());
  if (reinterpret_cast<std::intptr_t>(converter) == -1) return std::nullopt;
  std::string input(bytes), output(4 * bytes.size(), '\0');
  char* next = input.data();
  char* end = output.data();
  size_t unread = input.size(), room = output.size();
  iconv(converter, &next, &unread, &end, &room);
  iconv_close(converter);
  if (unread != 0) return std::nullopt;
  output.resize(output.size() - room);
  return output;
}

// We use no charset detector, because a roster may have only one non-ASCII name, and that is too little for ICU,
// uchardet and enca. For example, enca does not recognise 刘芳 as GBK, and takes Müller for GBK.
std::vector<Encoding> possibleEncodings(std::string_view bytes) {
  UErrorCode status = U_ZERO_ERROR;
  std::int32_t markLength = 0;
  if (const char* name = ucnv_detectUnicodeSignature(bytes.data(), std::ssize(bytes), &markLength, &status)) {
    return {{name, std::string(bytes.substr(0, markLength))}};
  }
  if (size_t zero = bytes.find('\0'); zero != std::string_view::npos)
    return {{zero % 2 == 1 ? "UTF-16LE" : "UTF-16BE"}};
  // A common Chinese character is two high bytes, while an accented letter is one, usually between plain letters.
  auto bothHigh = [](unsigned char first, unsigned char second) { return first >= 0xA1 && second >= 0xA1; };
  bool isChinese = std::ranges::adjacent_find(bytes, bothHigh) != bytes.end();
  return {{"UTF-8"}, {isChinese ? "GB18030" : "WINDOWS-1252"}, {isChinese ? "WINDOWS-1252" : "GB18030"}, {"LATIN1"}};
}

}  // namespace

std::optional<DecodedText> decodeText(std::string_view bytes) {
  for (const Encoding& encoding : possibleEncodings(bytes)) {
    std::optional<std::string> text = converted(bytes.substr(encoding.byteOrderMark.size()), encoding.name, "UTF-8");
    if (text && text->find('\0') == std::string::npos) return DecodedText{withValidUtf8(*text), encoding};
  }
  return std::nullopt;
}

std::string encodeText(std::string_view utf8, const Encoding& encoding) {
  return encoding.byteOrderMark + converted(utf8, "UTF-8", encoding.name).value();
}

std::string withMarkIfNeeded(const std::string& utf8) {
  return std::ranges::all_of(utf8, [](unsigned char byte) { return byte < 0x80; }) ? utf8 : "\uFEFF" + utf8;
}

std::string decodeSource(std::string_view bytes) {
  constexpr std::string_view byteOrderMark = "\uFEFF";
  std::optional<DecodedText> text = decodeText(bytes);
  if (text && text->encoding.name == "GB18030") return text->utf8;
  return withValidUtf8(bytes.substr(bytes.starts_with(byteOrderMark) ? byteOrderMark.size() : 0));
}

std::string withValidUtf8(std::string_view bytes) {
  std::string text;
  return icu::UnicodeString::fromUTF8(bytes).toUTF8String(text);
}

}  // namespace gpulab
