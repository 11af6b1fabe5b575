#include "course/toml_table.h"

#include <fmt/format.h>
#include <toml++/toml.h>

#include <algorithm>
#include <cmath>

#include "course/error.h"
#include "report/unicode.h"

namespace gpulab::course {

struct TomlTable::Node {
  Path file;
  std::shared_ptr<const toml::table> root;  // Keeps `table` alive.
  const toml::table* table;

  TomlTable child(const toml::table* inner) const { return TomlTable(std::make_shared<Node>(Node{file, root, inner})); }
};

TomlTable TomlTable::load(const Path& file) {
  constexpr int format = 1;
  std::string bytes = readFile(file);
  if (bytes.find('\0') != std::string::npos) {
    throw Error(fmt::format("{} seems to be UTF-16; save it as UTF-8", file.string()));
  }
  std::shared_ptr<const toml::table> root;
  try {
    root = std::make_shared<toml::table>(toml::parse(report::decodeSource(bytes)));
  } catch (const toml::parse_error& error) {
    throw Error(fmt::format("{}:{}: {}", file.string(), error.source().begin.line, error.description()));
  }
  TomlTable table(std::make_shared<Node>(Node{file, root, root.get()}));
  if (!table.has("format")) table.fail("", fmt::format("the file must start with `format = {}`", format));
  if (table.number("format") != format) {
    table.fail("format", fmt::format("this gpulab reads format {} only; a newer one may read the file", format));
  }
  return table;
}

void TomlTable::fail(std::string_view key, const std::string& message) const {
  const toml::node* place = has(key) ? node_->table->get(key) : node_->table;
  throw Error(fmt::format("{}:{}: {}", node_->file.string(), place->source().begin.line, message));
}

bool TomlTable::has(std::string_view key) const { return node_->table->contains(key); }

std::vector<std::string> TomlTable::keys() const {
  std::vector<std::string> names;
  for (const auto& entry : *node_->table) names.emplace_back(entry.first.str());
  std::ranges::sort(names, {}, [&](const std::string& name) { return node_->table->get(name)->source().begin.line; });
  return names;
}

void TomlTable::allowOnly(const std::vector<std::string_view>& allowed) const {
  for (const std::string& key : keys()) {
    if (std::ranges::find(allowed, key) != allowed.end()) continue;
    fail(key, fmt::format("`{}` means nothing here; the keys are {}", key, fmt::join(allowed, ", ")));
  }
}

template <typename T>
T TomlTable::value(std::string_view key, const char* expected) const {
  if (!has(key)) fail(key, fmt::format("`{}` is missing", key));
  const toml::node* node = node_->table->get(key);
  // A whole number serves as a fraction, but not as a boolean.
  std::optional<T> found = std::is_floating_point_v<T> ? node->value<T>() : node->value_exact<T>();
  if (!found) fail(key, fmt::format("`{}` must be {}", key, expected));
  return *found;
}

std::string TomlTable::string(std::string_view key) const { return value<std::string>(key, "text in quotes"); }
bool TomlTable::boolean(std::string_view key) const { return value<bool>(key, "true or false"); }

double TomlTable::number(std::string_view key) const {
  auto found = value<double>(key, "a number, without quotes");
  if (!std::isfinite(found) || found < 0) fail(key, fmt::format("`{}` must be finite and not negative", key));
  return found;
}

Text TomlTable::text(std::string_view key) const {
  return (*node_->table)[key].is_table() ? table(key).asText() : Text{string(key), ""};
}

Text TomlTable::asText() const {
  allowOnly({"en", "zh"});
  return {string("en"), has("zh") ? string("zh") : ""};
}

TomlTable TomlTable::table(std::string_view key) const {
  const toml::table* inner = (*node_->table)[key].as_table();
  if (inner == nullptr) fail(key, fmt::format("`{}` must be a table", key));
  return node_->child(inner);
}

std::vector<std::string> TomlTable::strings(std::string_view key) const {
  std::vector<std::string> found;
  if (!has(key)) return found;
  const toml::array* array = (*node_->table)[key].as_array();
  if (array == nullptr || (!array->empty() && !array->is_homogeneous(toml::node_type::string))) {
    fail(key, fmt::format(R"(`{}` must be a list such as ["a", "b"])", key));
  }
  for (const toml::node& element : *array) found.push_back(element.as_string()->get());
  return found;
}

std::vector<TomlTable> TomlTable::tables(std::string_view key) const {
  std::vector<TomlTable> found;
  if (!has(key)) return found;
  if (!(*node_->table)[key].is_array_of_tables()) fail(key, fmt::format("start each with a line [[{}]]", key));
  for (const toml::node& element : *(*node_->table)[key].as_array()) found.push_back(node_->child(element.as_table()));
  return found;
}

}  // namespace gpulab::course
