#include "observers/debugger/expression.h"

#include <regex>

#include "observers/debugger/value_text.h"

namespace gpulab::sim {
namespace {

// Each list binds more tightly than the one before it.
const std::vector<std::vector<std::string_view>> binaryOperators = {
    {"||"},       {"&&"}, {"|"},      {"^"},          {"&"}, {"==", "!="}, {"<", ">", "<=", ">="},
    {"<<", ">>"}, {"@"},  {"+", "-"}, {"*", "/", "%"}};

SourceValue integerValue(std::int64_t value) { return {builtinType("long"), {}, static_cast<std::uint64_t>(value)}; }
SourceValue realValue(double value) { return {builtinType("double"), {}, std::bit_cast<std::uint64_t>(value)}; }
SourceValue floatValue(float value) { return {builtinType("float"), {}, std::bit_cast<std::uint32_t>(value)}; }
SourceValue truthValue(bool value) { return {builtinType("bool"), {}, value ? 1U : 0U}; }

// The project's tokeniser splits operators and numbers into single characters.
std::vector<std::string> wordsOfExpression(const std::string& text) {
  static const std::regex word(
      R"(0[xX][0-9a-fA-F]+\w*|(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?\w*|[$\w]+|->|<<|>>|[<>=!]=|&&|\|\||\S)");
  return {std::sregex_token_iterator(text.begin(), text.end(), word), {}};
}

template <class Number>
std::optional<SourceValue> compared(std::string_view operation, Number left, Number right) {
  const std::map<std::string_view, bool> results = {{"==", left == right}, {"!=", left != right},
                                                    {"<", left < right},   {">", left > right},
                                                    {"<=", left <= right}, {">=", left >= right}};
  return results.contains(operation) ? std::optional(truthValue(results.at(operation))) : std::nullopt;
}

std::optional<SourceValue> memberOf(const SourceValue& whole, const std::string& name) {
  for (const DataType::Member& member : whole.type->members) {
    const SourceValue part{member.type, whole.address.value_or(0) + member.offset};
    if (member.name == name) return part;
    if (const auto inherited = member.name.empty() ? memberOf(part, name) : std::nullopt) return inherited;
  }
  return std::nullopt;
}

class Evaluator {
 public:
  Evaluator(ThreadView& view, const std::string& text) : view_(view), text_(text), words_(wordsOfExpression(text)) {}

  SourceValue whole() {
    constexpr std::size_t mostWords = 200;
    if (words_.size() > mostWords) failToRead();
    const SourceValue value = binary(0);
    if (next_ != words_.size()) failToRead();
    return value;
  }

  bool isTrue(const SourceValue& value) { return real(value) != 0; }

 private:
  [[noreturn]] void failToRead() const {
    throw DebuggerError{
        phrase("cannot read `{}`; an expression has variables, numbers and C's operators, and no calls", text_)};
  }

  [[nodiscard]] std::string peek(std::size_t ahead = 0) const {
    return next_ + ahead < words_.size() ? words_[next_ + ahead] : "";
  }
  bool take(std::string_view word) {
    const bool matches = peek() == word;
    next_ += matches ? 1 : 0;
    return matches;
  }
  void expect(std::string_view word) {
    if (!take(word)) failToRead();
  }

  // The skipped side of && or || is parsed, but reads no memory.
  std::uint64_t bits(const SourceValue& value) { return isSkipping_ ? 1 : view_.bitsOf(value); }
  std::int64_t integer(const SourceValue& value) {
    const std::uint64_t raw = bits(value);
    return value.type->element != nullptr || isSkipping_ ? static_cast<std::int64_t>(raw)
                                                         : integerValueOf(*value.type, raw);
  }
  double real(const SourceValue& value) {
    return isFloatingPoint(*value.type) ? floatingValueOf(*value.type, bits(value))
                                        : static_cast<double>(integer(value));
  }

  SourceValue elementOf(const SourceValue& array, std::int64_t index) {
    const DataType* element = array.type->element;
    if (element == nullptr)
      throw DebuggerError{phrase("a value of type {} is not an array or a pointer", typeText(*array.type))};
    return {element, bits(array) + static_cast<Address>(index) * element->bytes};
  }

  SourceValue addressOf(const SourceValue& object) {
    if (!object.address) failToRead();
    return {view_.pointerTo(object.type), {}, *object.address};
  }

  SourceValue withReals(std::string_view operation, const SourceValue& left, const SourceValue& right) {
    const double a = real(left), b = real(right);
    if (const auto truth = compared(operation, a, b)) return *truth;
    const std::map<std::string_view, double> results = {{"+", a + b}, {"-", a - b}, {"*", a * b}, {"/", a / b}};
    if (!results.contains(operation)) failToRead();
    const bool isDouble = left.type->name == "double" || right.type->name == "double";
    return isDouble ? realValue(results.at(operation)) : floatValue(static_cast<float>(results.at(operation)));
  }

  SourceValue withIntegers(std::string_view operation, std::int64_t left, std::int64_t right) {
    if (const auto truth = compared(operation, left, right)) return *truth;
    const auto a = static_cast<std::uint64_t>(left), b = static_cast<std::uint64_t>(right);
    if (operation == "/" || operation == "%") {
      if (right == 0 && !isSkipping_) throw DebuggerError{phrase("that divides by zero")};
      if (right == 0 || right == -1) return integerValue(static_cast<std::int64_t>(operation == "/" ? 0 - a : 0));
      return integerValue(operation == "/" ? left / right : left % right);
    }
    const std::map<std::string_view, std::uint64_t> results = {{"+", a + b},        {"-", a - b},          {"*", a * b},
                                                               {"&", a & b},        {"|", a | b},          {"^", a ^ b},
                                                               {"<<", a << b % 64}, {">>", left >> b % 64}};
    return integerValue(static_cast<std::int64_t>(results.at(operation)));
  }

  SourceValue combine(std::string_view operation, const SourceValue& left, const SourceValue& right) {
    constexpr std::int64_t mostRepeats = 1 << 30;
    if (operation == "@") {
      if (!left.address) failToRead();
      return {view_.arrayOf(left.type, std::clamp<std::int64_t>(integer(right), 0, mostRepeats)), left.address};
    }
    if (left.type->element != nullptr && right.type->element != nullptr && operation == "-")
      return integerValue(static_cast<std::int64_t>(bits(left) - bits(right)) /
                          std::max<std::int64_t>(left.type->element->bytes, 1));
    if (left.type->element != nullptr && (operation == "+" || operation == "-"))
      return addressOf(elementOf(left, operation == "+" ? integer(right) : -integer(right)));
    return isFloatingPoint(*left.type) || isFloatingPoint(*right.type)
               ? withReals(operation, left, right)
               : withIntegers(operation, integer(left), integer(right));
  }

  SourceValue binary(std::size_t level) {
    if (level == binaryOperators.size()) return unary();
    SourceValue left = binary(level + 1);
    while (std::ranges::count(binaryOperators[level], peek()) != 0) {
      const std::string operation = words_[next_++];
      if (operation != "&&" && operation != "||") {
        left = combine(operation, left, binary(level + 1));
        continue;
      }
      const bool isDecided = isTrue(left) == (operation == "||");
      const bool wasSkipping = std::exchange(isSkipping_, isSkipping_ || isDecided);
      const bool right = isTrue(binary(level + 1));
      isSkipping_ = wasSkipping;
      left = truthValue(isDecided ? operation == "||" : right);
    }
    return left;
  }

  // Null if no cast starts here.
  const DataType* takeCast() {
    std::string name;
    std::size_t ahead = 1;
    while (builtinType(peek(ahead)) != nullptr) name += (name.empty() ? "" : " ") + peek(ahead++);
    const DataType* type = peek() == "(" ? builtinType(name) : nullptr;
    if (type == nullptr) return nullptr;
    next_ += ahead;
    while (take("*")) type = view_.pointerTo(type);
    expect(")");
    return type;
  }

  SourceValue unary() {
    if (const DataType* type = takeCast()) {
      const SourceValue value = unary();
      if (!isFloatingPoint(*type)) return {type, {}, static_cast<std::uint64_t>(integer(value))};
      return type->bytes == sizeof(double) ? realValue(real(value)) : floatValue(static_cast<float>(real(value)));
    }
    if (take("-")) return combine("-", integerValue(0), unary());
    if (take("!")) return truthValue(!isTrue(unary()));
    if (take("~")) return integerValue(~integer(unary()));
    if (take("*")) return elementOf(unary(), 0);
    if (take("&")) return addressOf(unary());
    return postfix();
  }

  SourceValue postfix() {
    for (SourceValue value = primary();;) {
      if (take("[")) {
        value = elementOf(value, integer(binary(0)));
        expect("]");
      } else if (take(".") || take("->")) {
        if (value.type->element != nullptr) value = elementOf(value, 0);
        const std::optional<SourceValue> member = memberOf(value, peek());
        if (!member) throw DebuggerError{phrase("{} has no member `{}`", typeText(*value.type), peek())};
        value = *member;
        ++next_;
      } else {
        return value;
      }
    }
  }

  SourceValue number(const std::string& word) {
    const bool isReal = !word.starts_with("0x") && word.find_first_of(".eE") != std::string::npos;
    if (!isReal) return integerValue(static_cast<std::int64_t>(std::strtoull(word.c_str(), nullptr, 0)));
    return word.ends_with('f') ? floatValue(std::strtof(word.c_str(), nullptr))
                               : realValue(std::strtod(word.c_str(), nullptr));
  }

  SourceValue primary() {
    if (take("(")) {
      const SourceValue value = binary(0);
      expect(")");
      return value;
    }
    if (next_ == words_.size()) failToRead();
    const std::string word = words_[next_++];
    const auto first = static_cast<unsigned char>(word[0]);
    if (std::isdigit(first) != 0 || (first == '.' && word.size() > 1)) return number(word);
    if (word == "true" || word == "false") return truthValue(word == "true");
    if (word == "isnan" && peek() == "(") return truthValue(std::isnan(real(primary())));
    if ((std::isalpha(first) == 0 && first != '_' && first != '$') || peek() == "(") failToRead();
    const bool hasAxis = peek() == "." && (peek(1) == "x" || peek(1) == "y" || peek(1) == "z");
    const std::optional<SourceValue> builtin =
        view_.builtin(word, hasAxis ? std::optional(peek(1)[0] - 'x') : std::nullopt);
    next_ += builtin && hasAxis ? 2 : 0;
    return builtin ? *builtin : view_.variable(word);
  }

  ThreadView& view_;
  const std::string& text_;
  std::vector<std::string> words_;
  std::size_t next_ = 0;
  bool isSkipping_ = false;
};

}  // namespace

SourceValue evaluate(ThreadView& view, const std::string& expression) { return Evaluator(view, expression).whole(); }

bool holds(ThreadView& view, const std::string& condition) {
  Evaluator evaluator(view, condition);
  return evaluator.isTrue(evaluator.whole());
}

}  // namespace gpulab::sim
