#include "cli/parser_messages.h"

#include <array>
#include <optional>

#include "base/language/language.h"

namespace gpulab::cli {
namespace {

using Fields = std::array<std::string_view, 3>;

std::optional<Fields> fieldsOf(std::string_view message, std::string_view format) {
  Fields fields;
  for (std::string_view& field : fields) {
    const std::size_t start = format.find("{}");
    if (start == std::string_view::npos || !message.starts_with(format.substr(0, start))) break;
    message.remove_prefix(start);
    format.remove_prefix(start + 2);
    field = message.substr(0, format.empty() ? message.size() : message.find(format.substr(0, format.find("{}"))));
    message.remove_prefix(field.size());
  }
  return message == format ? std::optional(fields) : std::nullopt;
}

}  // namespace

std::string translatedParserMessage(std::string_view message) {
  constexpr const char* formats[] = {
      translatable("{} is required"), translatable("The following argument was not expected: {}"),
      translatable("The following arguments were not expected: {}"), translatable("{}: 1 required {} missing"),
      translatable("{}: At Most 1 required but received {}")};
  for (const char* format : formats) {
    if (auto found = fieldsOf(message, format))
      return formatTranslated(format, fmt::make_format_args((*found)[0], (*found)[1], (*found)[2]));
  }
  return std::string(message);
}

}  // namespace gpulab::cli
