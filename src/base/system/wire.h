// Serialises plain data between two processes of the same build. WireReader validates all that it reads.
//
// To serialise a struct, list its members: `auto fields() { return std::tie(first, second); }`. To serialise an enum,
// define a `lastOf` function that returns its highest value.
#pragma once

#include <array>
#include <cstdint>
#include <cstring>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <tuple>
#include <type_traits>
#include <variant>
#include <vector>

namespace gpulab {

struct MalformedMessage : std::runtime_error {
  using std::runtime_error::runtime_error;
};

template <class Value>
concept HasFields = requires(Value value) {
  value.fields();
};

// These types are copied as raw bytes.
template <class Value>
concept IsNumber = std::is_same_v<Value, std::byte> ||(std::is_arithmetic_v<Value> && !std::is_same_v<Value, bool>);

class WireWriter {
 public:
  template <class Value>
  void write(const Value& value) {
    if constexpr (HasFields<Value>) {
      std::apply([&](const auto&... field) { (write(field), ...); }, const_cast<Value&>(value).fields());
    } else if constexpr (std::is_enum_v<Value> || std::is_same_v<Value, bool>) {
      write(static_cast<std::int32_t>(value));
    } else if constexpr (!std::is_empty_v<Value>) {
      static_assert(IsNumber<Value>, "give this type a fields() function");
      append(&value, sizeof value);
    }
  }

  void write(const std::string& text) { writeList(text); }

  template <class Element>
  void write(const std::vector<Element>& list) {
    writeList(list);
  }

  template <class Element, std::size_t count>
  void write(const std::array<Element, count>& elements) {
    for (const Element& element : elements) write(element);
  }

  template <class Value>
  void write(const std::optional<Value>& value) {
    write(value.has_value());
    if (value) write(*value);
  }

  template <class... Choices>
  void write(const std::variant<Choices...>& choice) {
    write(static_cast<std::uint8_t>(choice.index()));
    std::visit([&](const auto& value) { write(value); }, choice);
  }

  std::string bytes;

 private:
  void append(const void* data, std::size_t count) {
    if (count > 0) bytes.append(static_cast<const char*>(data), count);
  }

  template <class List>
  void writeList(const List& list) {
    write(std::uint64_t{list.size()});
    if constexpr (IsNumber<typename List::value_type>) {
      append(list.data(), list.size() * sizeof(typename List::value_type));
    } else {
      for (const auto& element : list) write(element);
    }
  }
};

// Throws MalformedMessage if the bytes end early, hold an invalid value, or exceed one of these limits. So a message
// cannot make its reader use much more memory than the message's own size.
class WireReader {
 public:
  static constexpr int deepestNesting = 32;
  static constexpr std::size_t mostElements = 1 << 16;  // In all of a message's lists, apart from lists of numbers.

  explicit WireReader(std::string_view bytes) : rest_(bytes) {}

  template <class Value>
  void read(Value& value) {
    if constexpr (HasFields<Value>) {
      expect(++depth_ <= deepestNesting, "it nests too deeply");
      std::apply([&](auto&... field) { (read(field), ...); }, value.fields());
      --depth_;
    } else if constexpr (std::is_same_v<Value, bool>) {
      value = next<std::int32_t>() != 0;
    } else if constexpr (IsNumber<Value>) {
      std::memcpy(&value, take(sizeof value), sizeof value);
    } else if constexpr (std::is_enum_v<Value>) {
      const auto number = next<std::int32_t>();
      expect(number >= 0 && number <= static_cast<std::int32_t>(lastOf(Value{})), "it has an unknown value");
      value = static_cast<Value>(number);
    } else {
      static_assert(std::is_empty_v<Value>, "give this type a fields() function");
    }
  }

  void read(std::string& text) { readList(text); }

  template <class Element>
  void read(std::vector<Element>& list) {
    readList(list);
  }

  template <class Element, std::size_t count>
  void read(std::array<Element, count>& elements) {
    for (Element& element : elements) read(element);
  }

  template <class Value>
  void read(std::optional<Value>& value) {
    value.reset();
    if (next<bool>()) value = next<Value>();
  }

  template <class... Choices>
  void read(std::variant<Choices...>& choice) {
    const std::size_t wanted = next<std::uint8_t>();
    expect(wanted < sizeof...(Choices), "it is of an unknown kind");
    std::size_t index = 0;
    ((index++ == wanted ? read(choice.template emplace<Choices>()) : void()), ...);
  }

  template <class Value>
  Value next() {
    Value value{};
    read(value);
    return value;
  }

 private:
  static void expect(bool holds, const char* problem) {
    if (!holds) throw MalformedMessage(problem);
  }

  const char* take(std::size_t count) {
    expect(count <= rest_.size(), "it ends too early");
    const char* start = rest_.data();
    rest_.remove_prefix(count);
    return start;
  }

  template <class List>
  void readList(List& list) {
    using Element = typename List::value_type;
    const auto count = next<std::uint64_t>();
    if constexpr (IsNumber<Element>) {
      expect(count <= rest_.size() / sizeof(Element), "it ends too early");
      list.resize(count);
      if (count > 0) std::memcpy(list.data(), take(count * sizeof(Element)), count * sizeof(Element));
    } else {
      expect(count <= elementsLeft_, "it has too many elements");
      elementsLeft_ -= count;
      list.resize(count);
      for (Element& element : list) read(element);
    }
  }

  std::string_view rest_;
  int depth_ = 0;
  std::size_t elementsLeft_ = mostElements;
};

template <class... Values>
std::string toWire(const Values&... values) {
  WireWriter writer;
  (writer.write(values), ...);
  return std::move(writer.bytes);
}

template <class Value>
Value fromWire(std::string_view bytes) {
  return WireReader(bytes).next<Value>();
}

}  // namespace gpulab
