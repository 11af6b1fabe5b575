#include "base/text/words.h"

#include <fmt/format.h>
#include <iconv.h>

#include <algorithm>
#include <cstdint>

#include "base/text/unicode.h"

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

std::vector<Encoding> likelyEncodings(std::string_view bytes) {
  for (const Encoding& marked :
       {Encoding{"UTF-8", "\xef\xbb\xbf"}, {"UTF-16LE", "\xff\xfe"}, {"UTF-16BE", "\xfe\xff"}}) {
    if (bytes.starts_with(marked.byteOrderMark)) return {marked};
  }
  if (size_t zero = bytes.find('\0'); zero != std::string_view::npos)
    return {{zero % 2 == 1 ? "UTF-16LE" : "UTF-16BE"}};
  if (withValidUtf8(bytes) == bytes) return {{"UTF-8"}};
  if (decodeSource(bytes) != withValidUtf8(bytes)) return {{"GB18030"}};
  return {{"WINDOWS-1252"}, {"GB18030"}, {"ISO-8859-1"}};
}

// The bytes of the space that the text starts or ends with: these come with text copied from a web page.
size_t spaceLength(std::string_view text, bool atEnd) {
  for (std::string_view space : {" ", "\t", "\r", "\n", "\u00A0", "\u3000", "\u200B", "\uFEFF"}) {
    if (atEnd ? text.ends_with(space) : text.starts_with(space)) return space.size();
  }
  return 0;
}

}  // namespace

std::optional<DecodedText> decodeText(std::string_view bytes) {
  for (const Encoding& encoding : likelyEncodings(bytes)) {
    std::optional<std::string> text = converted(bytes.substr(encoding.byteOrderMark.size()), encoding.name, "UTF-8");
    if (text && text->find('\0') == std::string::npos) return DecodedText{*text, encoding};
  }
  return std::nullopt;
}

std::string encodeText(std::string_view utf8, const Encoding& encoding) {
  return encoding.byteOrderMark + converted(utf8, "UTF-8", encoding.name).value();
}

std::string lowerCase(std::string_view text) {
  std::string lower(text);
  for (size_t i = 0; i < lower.size(); ++i) {
    auto byte = static_cast<unsigned char>(lower[i]);
    bool isAccentedCapital = i > 0 && lower[i - 1] == '\xc3' && byte >= 0x80 && byte <= 0x9e;
    if ((byte >= 'A' && byte <= 'Z') || isAccentedCapital) lower[i] = static_cast<char>(byte + 0x20);
  }
  return lower;
}

std::string stripped(std::string_view text) {
  while (size_t length = spaceLength(text, false)) text.remove_prefix(length);
  while (size_t length = spaceLength(text, true)) text.remove_suffix(length);
  return std::string(text);
}

std::vector<std::string> wordsOf(std::string_view text) {
  std::string lower = lowerCase(text);
  std::vector<std::string> words(1);
  for (std::string_view rest = lower; !rest.empty();) {
    auto byte = static_cast<unsigned char>(rest[0]);
    size_t gap = byte < 0x80 ? size_t{std::isalnum(byte) == 0} : spaceLength(rest, false);
    if (gap == 0) words.back() += rest[0];
    if (gap > 0 && !words.back().empty()) words.emplace_back();
    rest.remove_prefix(std::max<size_t>(gap, 1));
  }
  if (words.back().empty()) words.pop_back();
  return words;
}

std::string squeezed(std::string_view text) { return fmt::format("{}", fmt::join(wordsOf(text), "")); }

bool isDigits(std::string_view text) {
  return !text.empty() && text.find_first_not_of("0123456789") == std::string_view::npos;
}

std::string pointsText(double points) {
  std::string text = fmt::format("{:.2f}", points);
  text.erase(text.find_last_not_of('0') + 1);
  if (text.ends_with('.')) text.pop_back();
  return text;
}

}  // namespace gpulab
