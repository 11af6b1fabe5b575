#include <algorithm>
#include <bit>
#include <charconv>
#include <cstring>
#include <optional>
#include <unordered_map>

#include "base/language/phrase.h"
#include "ptx/parse/lexer.h"
#include "ptx/parse/limits.h"
#include "ptx/parse/syntax.h"

namespace gpulab::sim {
namespace {

using Kind = ParsedOperand::Kind;

std::optional<Space> spaceNamed(std::string_view word) {
  if (word == ".global") return Space::global;
  if (word == ".const") return Space::constant;
  if (word == ".shared") return Space::shared;
  if (word == ".local") return Space::local;
  if (word == ".param") return Space::parameter;
  return std::nullopt;
}

void parseInitialValue(Lexer& lexer, ParsedVariable& variable, std::size_t elementBytes) {
  Relocation relocation{variable.initial.size(), elementBytes, {}, 0, 0};
  variable.initial.resize(relocation.offset + elementBytes);
  if (lexer.atNumber() || lexer.peek() == "-") {
    const std::uint64_t bits = lexer.takeInteger();
    if (!lexer.accept("(")) {
      std::memcpy(&variable.initial[relocation.offset], &bits, std::min(elementBytes, sizeof bits));
      return;
    }
    relocation.shift = std::countr_zero(bits) % 64;  // 0xFF00(name) is the second byte of an address.
  }
  if (lexer.accept("generic")) lexer.expect("(");
  relocation.symbol = lexer.take();
  lexer.accept(")");
  if (lexer.accept("+") || lexer.peek() == "-") relocation.addend = lexer.takeInteger();
  lexer.accept(")");
  variable.relocations.push_back(relocation);
}

// What follows the state space: `.align 4 .b8 name[16] = {1, 2}`.
ParsedVariable parseVariable(Lexer& lexer, Space space) {
  ParsedVariable variable;
  variable.space = space;
  std::size_t elementBytes = 1;
  while (lexer.peek().starts_with('.')) {
    const std::string_view word = lexer.take().substr(1);
    if (word == "align") {
      variable.alignment = lexer.takeInteger();
    } else if (typeBytes(word) != 0) {
      elementBytes = typeBytes(word);
    }
  }
  variable.name = lexer.take();
  variable.alignment = std::max(variable.alignment, elementBytes);
  limit::check(variable.alignment, limit::alignment, translatable("bytes of alignment"));
  variable.bytes = elementBytes;
  while (lexer.accept("[")) {
    const std::uint64_t count = lexer.atNumber() ? lexer.takeInteger() : 0;
    if (__builtin_mul_overflow(variable.bytes, count, &variable.bytes)) variable.bytes = SIZE_MAX;
    limit::check(variable.bytes, limit::variableBytes, translatable("bytes in a variable"));
    lexer.expect("]");
  }
  if (lexer.accept("=")) {
    while (lexer.peek() != ";") {
      if (!lexer.accept("{") && !lexer.accept("}") && !lexer.accept(",")) {
        parseInitialValue(lexer, variable, elementBytes);
      }
    }
  }
  return variable;
}

class FunctionParser {
 public:
  FunctionParser(Lexer& lexer, ParsedModule& module) : lexer_(lexer), module_(module) {}

  void parse(bool isKernel, Linkage linkage) {
    function_.isKernel = isKernel;
    function_.linkage = linkage;
    function_.resultCount = isKernel ? 0 : parseParameters();
    function_.name = lexer_.take();
    function_.parameterCount = parseParameters();
    while (lexer_.peek() != "{") {
      if (lexer_.accept(";")) return;  // Only a declaration.
      const std::string_view directive = lexer_.take();
      if (directive == ".minnctapersm") function_.leastBlocks = lexer_.takeInteger();
      if (directive != ".maxntid") continue;
      function_.maxThreads = lexer_.takeInteger();
      while (lexer_.accept(",")) function_.maxThreads *= lexer_.takeInteger();
    }
    parseBody();
    resolveLabels();
    module_.functions.push_back(std::move(function_));
  }

 private:
  struct Binding {
    Kind kind;
    std::uint32_t index;
  };
  struct Scope {
    std::uint32_t parent = 0;
    std::uint32_t depth = 0;
    std::unordered_map<std::string_view, Binding> names;
    std::unordered_map<std::string_view, std::pair<std::uint32_t, std::uint32_t>> registerRanges;  // First and count.
  };

  std::uint32_t parseParameters() {
    std::uint32_t count = 0;
    if (!lexer_.accept("(")) return count;
    for (; !lexer_.accept(")"); ++count) {
      lexer_.expect(".param");
      addLocal(Space::parameter);
      lexer_.accept(",");
    }
    return count;
  }

  void addLocal(Space space) {
    ParsedVariable local = parseVariable(lexer_, space);
    local.scope = scope_;
    limit::check(frameBytes_ += local.bytes + local.alignment, limit::frameBytes,
                 translatable("bytes of local variables in a function"));
    scopes_[scope_].names[local.name] = {Kind::local, static_cast<std::uint32_t>(function_.locals.size())};
    function_.locals.push_back(std::move(local));
  }

  void parseBody() {
    do {
      const std::string_view word = lexer_.take();
      if (word == "{") {
        limit::check(scopes_[scope_].depth + 1, limit::scopeNesting, translatable("nested blocks"));
        scopes_.push_back({scope_, scopes_[scope_].depth + 1, {}, {}});
        scope_ = scopes_.size() - 1;
      } else if (word == "}") {
        scope_ = scopes_[scope_].parent;
      } else if (word.starts_with('.')) {
        parseDirective(word);
      } else if (lexer_.accept(":")) {
        scopes_[scope_].names[word] = {Kind::label, static_cast<std::uint32_t>(function_.statements.size())};
      } else if (word != ";") {
        parseStatement(word);
        function_.statements.back().followsNoUnroll = std::exchange(hasSeenNoUnroll_, false);
      }
    } while (scope_ != 0);
  }

  void parseDirective(std::string_view word) {
    if (word == ".loc") {
      line_.file = lexer_.takeInteger();
      line_.line = lexer_.takeInteger();
      line_.column = lexer_.takeInteger();
      lexer_.skipLine();
      return;
    }
    hasSeenNoUnroll_ |= word == ".pragma" && lexer_.peek().find("nounroll") != std::string_view::npos;
    if (word.starts_with(".reg")) {
      parseRegisters(word == ".reg" ? lexer_.take() : word.substr(4));
    } else if (word == ".local" || word == ".param") {
      addLocal(*spaceNamed(word));
    } else if (const auto space = spaceNamed(word)) {
      module_.variables.push_back(parseVariable(lexer_, *space));
    }
    lexer_.skipPast(";");
  }

  void parseRegisters(std::string_view type) {
    const bool wide = typeBytes(type.substr(1)) == 8;
    do {
      const std::string_view name = lexer_.take();
      const auto first = static_cast<std::uint32_t>(function_.registers.size());
      std::uint64_t count = 1;
      if (lexer_.accept("<")) {
        count = std::min(lexer_.takeInteger(), limit::registersOfFile);
        lexer_.expect(">");
        scopes_[scope_].registerRanges[name] = {first, count};
      } else {
        scopes_[scope_].names[name] = {Kind::reg, first};
      }
      limit::check(first + count, limit::registersOfFunction, translatable("registers in a function"));
      limit::check(module_.registerCount += count, limit::registersOfFile, translatable("registers in a file"));
      function_.registers.resize(first + count, {wide, name == "%SP" || name == "%SPL"});
    } while (lexer_.accept(","));
  }

  void parseStatement(std::string_view word) {
    Statement statement;
    statement.line = line_;
    statement.scope = scope_;
    if (word == "@") {
      statement.guard = parseOperand();
      word = lexer_.take();
    }
    statement.opcode = word;
    try {
      while (lexer_.peek() != ";") {
        if (!statement.operands.empty()) lexer_.expect(",");
        statement.operands.push_back(parseOperand());
      }
    } catch (const UnsupportedPtx&) {
      statement.malformed = true;  // Inline assembly can hold anything. It matters only if it runs.
    }
    lexer_.skipPast(";");
    function_.statements.push_back(std::move(statement));
  }

  ParsedOperand parseList(std::string_view closing, std::uint64_t depth) {
    ParsedOperand list;
    list.kind = Kind::list;
    while (!lexer_.accept(closing)) {
      if (!list.items.empty()) lexer_.expect(",");
      list.items.push_back(parseOperand(depth + 1));
    }
    return list;
  }

  ParsedOperand parseOperand(std::uint64_t depth = 0) {
    limit::check(depth, limit::operandNesting, translatable("nested lists in an operand"));
    if (lexer_.accept("{")) return parseList("}", depth);
    if (lexer_.accept("(")) return parseList(")", depth);
    if (lexer_.accept("[")) {
      ParsedOperand list = parseList("]", depth);
      return list.items.size() == 1 ? list.items[0] : list;
    }
    if (lexer_.atNumber() || lexer_.peek() == "-") return lexer_.takeLiteral();
    if (lexer_.peek() == ";") throw UnsupportedPtx{phrase("a missing operand")};

    ParsedOperand operand;
    operand.negated = lexer_.accept("!");
    operand.name = lexer_.take();
    operand.kind = operand.name == "_" ? Kind::ignored : Kind::name;
    bind(operand, scope_);
    if (lexer_.accept("+") || lexer_.peek() == "-") operand.bits = lexer_.takeInteger();
    if (!lexer_.accept("|")) return operand;
    ParsedOperand pair;
    pair.kind = Kind::list;
    pair.items = {operand, parseOperand(depth + 1)};
    return pair;
  }

  void bind(ParsedOperand& operand, std::uint32_t innermost) const {
    const std::size_t digits = operand.name.find_last_not_of("0123456789") + 1;
    std::uint32_t number = UINT32_MAX;
    std::from_chars(operand.name.data() + digits, operand.name.data() + operand.name.size(), number);
    for (std::uint32_t at = innermost;; at = scopes_[at].parent) {
      const Scope& candidate = scopes_[at];
      if (const auto named = candidate.names.find(operand.name); named != candidate.names.end()) {
        operand.kind = named->second.kind;
        operand.index = named->second.index;
        return;
      }
      const auto range = candidate.registerRanges.find(operand.name.substr(0, digits));
      if (range != candidate.registerRanges.end() && number < range->second.second) {
        operand.kind = Kind::reg;
        operand.index = range->second.first + number;
        return;
      }
      if (at == 0) return;
    }
  }

  // A branch may name a label that comes after it.
  void resolveLabels() {
    for (Statement& statement : function_.statements) {
      if (statement.opcode.starts_with("bra") && !statement.operands.empty()) {
        bind(statement.operands[0], statement.scope);
      }
    }
  }

  Lexer& lexer_;
  ParsedModule& module_;
  ParsedFunction function_;
  std::vector<Scope> scopes_{1};
  std::uint32_t scope_ = 0;
  std::uint64_t frameBytes_ = 0;
  LineInfo line_;
  bool hasSeenNoUnroll_ = false;
};

void parseFile(Lexer& lexer, ParsedModule& module) {
  std::string& path = module.files[lexer.takeInteger()];
  path = lexer.takeString();
  if (lexer.atString()) {  // The first string was the folder.
    const std::string name = lexer.takeString();
    path = name.starts_with('/') ? name : path + "/" + name;
  }
  lexer.skipLine();
}

void parseSection(Lexer& lexer, ParsedModule& module) {
  ParsedSection& section = module.sections[lexer.take()];
  lexer.expect("{");
  while (!lexer.accept("}")) {
    const std::size_t bytes = typeBytes(lexer.take().substr(1));
    if (lexer.accept(":")) continue;
    do {
      std::uint64_t value = section.symbols.size();
      if (lexer.atNumber() || lexer.peek() == "-") {
        value = lexer.takeInteger();
      } else {
        section.symbols.push_back(lexer.take());
        if (lexer.accept("+") || lexer.accept("-")) lexer.take();
      }
      for (std::size_t byte = 0; byte < bytes; ++byte) section.bytes.push_back(value >> (8 * byte));
    } while (lexer.accept(","));
  }
}

}  // namespace

std::size_t typeBytes(std::string_view type) {
  if (type.starts_with("bf") || type.starts_with("tf")) type.remove_prefix(1);
  if (type.size() < 2 || std::string_view("bsuf").find(type[0]) == std::string_view::npos) return 0;
  type.remove_prefix(1);
  if (type == "8") return 1;
  if (type == "16") return 2;
  if (type == "32" || type == "16x2") return 4;
  return type == "64" ? 8 : 0;
}

ParsedModule parseModule(std::string_view text) {
  limit::check(text.size(), limit::textBytes, translatable("bytes"));
  ParsedModule module;
  Lexer lexer(text);
  Linkage linkage = Linkage::internal;
  while (!lexer.peek().empty()) {
    const std::string_view word = lexer.take();
    if (word == ".visible" || word == ".weak" || word == ".common" || word == ".extern") {
      linkage = word == ".extern" ? Linkage::external : Linkage::visible;
      continue;
    }
    if (word == ".entry" || word == ".func") {
      FunctionParser(lexer, module).parse(word == ".entry", linkage);
    } else if (const auto space = spaceNamed(word)) {
      module.variables.push_back(parseVariable(lexer, *space));
      module.variables.back().linkage = linkage;
      lexer.expect(";");
    } else if (word == ".file") {
      parseFile(lexer, module);
    } else if (word == ".section") {
      parseSection(lexer, module);
    } else {
      lexer.skipLine();
    }
    linkage = Linkage::internal;
  }
  return module;
}

}  // namespace gpulab::sim
