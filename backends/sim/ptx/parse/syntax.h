// PTX as it is written, with registers, labels and frame variables resolved to numbers.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "base/language/phrase.h"

namespace gpulab::sim {

// PTX that the simulator cannot read or run.
struct UnsupportedPtx {
  Phrase feature;
};

enum class Space : std::uint8_t { generic, global, constant, shared, local, parameter };

struct ParsedOperand {
  enum class Kind : std::uint8_t { reg, local, label, name, integer, float32, float64, ignored, list };

  Kind kind = Kind::ignored;
  bool negated = false;
  std::uint32_t index = 0;  // Of the register, the frame variable or the labelled statement.
  std::uint64_t bits = 0;   // A literal, or the offset that is added to an address.
  std::string_view name;
  std::vector<ParsedOperand> items;
};

struct LineInfo {
  std::uint32_t file = 0;
  std::uint32_t line = 0;
  std::uint32_t column = 0;
};

struct Statement {
  std::string_view opcode;
  ParsedOperand guard;  // Ignored unless the statement is predicated.
  std::vector<ParsedOperand> operands;
  LineInfo line;
  std::uint32_t scope = 0;
  bool malformed = false;
  bool followsNoUnroll = false;  // It is the first after `.pragma "nounroll"`.
};

// A value in an initialiser that is the address of something else.
struct Relocation {
  std::size_t offset = 0;
  std::size_t bytes = 0;
  std::string_view symbol;
  std::uint64_t addend = 0;
  int shift = 0;
};

enum class Linkage : std::uint8_t { internal, visible, external };

struct ParsedVariable {
  std::string_view name;
  Space space = Space::global;
  Linkage linkage = Linkage::internal;
  std::size_t bytes = 0;
  std::size_t alignment = 1;
  std::uint32_t scope = 0;
  std::vector<std::byte> initial;
  std::vector<Relocation> relocations;
};

struct ParsedRegister {
  bool wide = false;
  bool stackPointer = false;
};

struct ParsedFunction {
  std::string_view name;
  Linkage linkage = Linkage::internal;
  bool isKernel = false;
  std::uint32_t maxThreads = 0;   // From __launch_bounds__, or 0.
  std::uint32_t leastBlocks = 1;  // From the same: how many blocks must fit on an SM.
  // The return value if there is one, the parameters, and then the variables of the body.
  std::vector<ParsedVariable> locals;
  std::uint32_t resultCount = 0;
  std::uint32_t parameterCount = 0;
  std::vector<ParsedRegister> registers;
  std::vector<Statement> statements;
};

// A debug section. Where it holds a symbol's address, the bytes are the symbol's index in `symbols`.
struct ParsedSection {
  std::vector<std::uint8_t> bytes;
  std::vector<std::string_view> symbols;
};

// All names point into the text, which must outlive the module.
struct ParsedModule {
  std::vector<ParsedVariable> variables;
  std::vector<ParsedFunction> functions;
  std::map<std::uint32_t, std::string> files;
  std::map<std::string_view, ParsedSection> sections;
  std::uint64_t registerCount = 0;  // Of all its functions.
};

ParsedModule parseModule(std::string_view text);

// The bytes of a type such as "f32" or "f16x2", or 0 if it is no type.
std::size_t typeBytes(std::string_view type);

}  // namespace gpulab::sim
