// A small DWARF reader. Existing libraries need an ELF file, but this DWARF is still text in the PTX.
#include "ptx/parse/debug_info.h"

#include <algorithm>
#include <optional>
#include <span>

#include "base/language/phrase.h"
#include "base/utility/reversed.h"
#include "ptx/parse/limits.h"

namespace gpulab::sim {
namespace {

enum Tag : std::uint8_t {
  arrayTag = 0x01,
  classTag = 0x02,
  enumerationTag = 0x04,
  parameterTag = 0x05,
  memberTag = 0x0d,
  pointerTag = 0x0f,
  referenceTag = 0x10,
  structTag = 0x13,
  typedefTag = 0x16,
  inheritanceTag = 0x1c,
  baseTypeTag = 0x24,
  constTag = 0x26,
  subprogramTag = 0x2e,
  variableTag = 0x34,
  volatileTag = 0x35,
  restrictTag = 0x37,
  rvalueReferenceTag = 0x42,
};

enum Attribute : std::uint16_t {
  locationAttribute = 0x02,
  nameAttribute = 0x03,
  byteSizeAttribute = 0x0b,
  bitSizeAttribute = 0x0d,
  abstractOriginAttribute = 0x31,
  countAttribute = 0x37,
  memberLocationAttribute = 0x38,
  declarationLineAttribute = 0x3b,
  encodingAttribute = 0x3e,
  specificationAttribute = 0x47,
  typeAttribute = 0x49,
  linkageNameAttribute = 0x6e,
  alignmentAttribute = 0x88,
  mipsLinkageNameAttribute = 0x2007,
};

constexpr std::uint8_t addressOperation = 0x03;
constexpr std::uint8_t addConstantOperation = 0x23;

class Cursor {
 public:
  explicit Cursor(std::span<const std::uint8_t> bytes) : bytes_(bytes) {}

  [[nodiscard]] bool done() const { return position_ >= bytes_.size(); }
  [[nodiscard]] std::size_t offset() const { return position_; }

  std::span<const std::uint8_t> block(std::size_t count) {
    if (count > bytes_.size() - position_) throw UnsupportedPtx{phrase("truncated debug information")};
    position_ += count;
    return bytes_.subspan(position_ - count, count);
  }

  std::uint64_t fixed(std::size_t count) {
    std::uint64_t value = 0;
    for (const std::uint8_t byte : reversed(block(count))) value = value << 8 | byte;
    return value;
  }

  std::uint64_t variable() {
    std::uint64_t value = 0;
    for (int shift = 0;; shift += 7) {
      const std::uint64_t byte = fixed(1);
      if (shift < 64) value |= (byte & 0x7f) << shift;
      if (byte < 0x80) return value;
    }
  }

  std::string_view text() {
    const auto rest = bytes_.subspan(position_);
    const auto characters = block(std::ranges::find(rest, 0) - rest.begin() + 1);
    return {reinterpret_cast<const char*>(characters.data()), characters.size() - 1};
  }

 private:
  std::span<const std::uint8_t> bytes_;
  std::size_t position_ = 0;
};

struct Value {
  std::uint64_t number = 0;
  std::string_view text;
  std::span<const std::uint8_t> block;
};

Value readValue(Cursor& cursor, std::uint64_t form) {
  switch (form) {
    case 0x08: return {0, cursor.text(), {}};
    case 0x0a: return {0, {}, cursor.block(cursor.fixed(1))};
    case 0x03: return {0, {}, cursor.block(cursor.fixed(2))};
    case 0x04: return {0, {}, cursor.block(cursor.fixed(4))};
    case 0x0b:
    case 0x0c: return {cursor.fixed(1), {}, {}};
    case 0x05: return {cursor.fixed(2), {}, {}};
    case 0x06:
    case 0x13: return {cursor.fixed(4), {}, {}};
    case 0x01:
    case 0x07:
    case 0x10: return {cursor.fixed(8), {}, {}};
    case 0x0d:
    case 0x0f: return {cursor.variable(), {}, {}};
    default: throw UnsupportedPtx{phrase("debug information of form {}", form)};
  }
}

struct Entry {
  std::uint64_t tag = 0;
  std::string_view name;
  std::string_view linkageName;
  std::size_t type = 0;  // References are offsets in the section, and 0 for none.
  std::size_t origin = 0;
  std::size_t count = 0;  // Of bytes, or of an array's elements.
  std::size_t alignment = 0;
  std::uint32_t line = 0;
  DataType::Encoding encoding = DataType::Encoding::signedInteger;
  bool bitField = false;
  std::span<const std::uint8_t> location;
  std::vector<std::size_t> children;
  const DataType* resolved = nullptr;
};

DataType::Encoding encodingOf(std::uint64_t code) {
  switch (code) {
    case 0x02: return DataType::Encoding::boolean;
    case 0x04: return DataType::Encoding::floatingPoint;
    case 0x05:
    case 0x06: return DataType::Encoding::signedInteger;
    default: return DataType::Encoding::unsignedInteger;
  }
}

void setAttribute(Entry& entry, std::uint64_t attribute, const Value& value) {
  switch (attribute) {
    case nameAttribute: entry.name = value.text; break;
    case linkageNameAttribute:
    case mipsLinkageNameAttribute: entry.linkageName = value.text; break;
    case typeAttribute: entry.type = value.number; break;
    case abstractOriginAttribute:
    case specificationAttribute: entry.origin = value.number; break;
    case byteSizeAttribute:
    case countAttribute: entry.count = value.number; break;
    case alignmentAttribute: entry.alignment = value.number; break;
    case declarationLineAttribute: entry.line = value.number; break;
    case encodingAttribute: entry.encoding = encodingOf(value.number); break;
    case bitSizeAttribute: entry.bitField = true; break;
    case locationAttribute:
    case memberLocationAttribute: entry.location = value.block; break;
    default: break;
  }
}

struct Abbreviation {
  std::uint64_t tag = 0;
  bool hasChildren = false;
  std::vector<std::pair<std::uint64_t, std::uint64_t>> attributeForms;
};

std::unordered_map<std::uint64_t, Abbreviation> readAbbreviations(Cursor cursor) {
  std::unordered_map<std::uint64_t, Abbreviation> abbreviations;
  while (const std::uint64_t code = cursor.variable()) {
    Abbreviation& abbreviation = abbreviations[code];
    abbreviation.tag = cursor.variable();
    abbreviation.hasChildren = cursor.fixed(1) != 0;
    while (const std::uint64_t attribute = cursor.variable()) {
      abbreviation.attributeForms.emplace_back(attribute, cursor.variable());
    }
    cursor.variable();
  }
  return abbreviations;
}

// The offset in a location that is nothing but an optional constant addition.
std::optional<std::size_t> constantOffset(Cursor& cursor) {
  if (cursor.done()) return 0;
  if (cursor.fixed(1) != addConstantOperation) return std::nullopt;
  const std::size_t offset = cursor.variable();
  return cursor.done() ? std::optional(offset) : std::nullopt;
}

class Reader {
 public:
  Reader(const ParsedSection& section, DebugInfo& info) : section_(section), info_(info) {}

  void read(const ParsedSection& abbreviationSection) {
    auto abbreviations = readAbbreviations(Cursor(abbreviationSection.bytes));
    Cursor cursor(section_.bytes);
    cursor.block(11);  // The unit's header.
    std::vector<std::size_t> parents;
    std::vector<std::size_t> order;
    while (!cursor.done()) {
      const std::size_t offset = cursor.offset();
      const std::uint64_t code = cursor.variable();
      if (code == 0) {
        if (!parents.empty()) parents.pop_back();
        continue;
      }
      const Abbreviation& abbreviation = abbreviations[code];
      Entry& entry = entries_[offset];
      entry.tag = abbreviation.tag;
      for (auto [attribute, form] : abbreviation.attributeForms)
        setAttribute(entry, attribute, readValue(cursor, form));
      if (!parents.empty()) entries_[parents.back()].children.push_back(offset);
      if (abbreviation.hasChildren) parents.push_back(offset);
      order.push_back(offset);
    }
    for (const std::size_t offset : order) {
      const Entry& entry = entries_[offset];
      if (entry.tag == variableTag || entry.tag == parameterTag) addVariable(entry);
      if (entry.tag == subprogramTag) addParameters(entry);
    }
    while (!pointers_.empty()) {
      const auto [pointer, target] = pointers_.back();
      pointers_.pop_back();
      pointer->element = typeAt(target);
    }
  }

 private:
  SourceVariable describe(const Entry& entry, std::uint64_t depth = 0) {
    limit::check(depth, limit::typeNesting, translatable("nested declarations"));
    if (entry.name.empty() && entry.origin != 0) return describe(entries_[entry.origin], depth + 1);
    return {std::string(entry.name), typeAt(entry.type), 0, entry.line};
  }

  void addVariable(const Entry& entry) {
    Cursor cursor(entry.location);
    if (cursor.done() || cursor.fixed(1) != addressOperation) return;
    const std::uint64_t symbol = cursor.fixed(8);
    const auto offset = constantOffset(cursor);
    if (!offset || symbol >= section_.symbols.size()) return;
    SourceVariable variable = describe(entry);
    variable.offset = std::min(*offset, limit::variableBytes);
    info_.variables[section_.symbols[symbol]].push_back(std::move(variable));
  }

  void addParameters(const Entry& function) {
    const std::string_view name = function.linkageName.empty() ? function.name : function.linkageName;
    std::vector<SourceVariable> parameters;
    for (const std::size_t child : function.children) {
      if (entries_[child].tag == parameterTag && !entries_[child].name.empty()) {
        parameters.push_back(describe(entries_[child]));
      }
    }
    if (!parameters.empty()) info_.parameters[std::string(name)] = std::move(parameters);
  }

  // A type that contains itself exceeds the nesting limit. A type that points to itself does not, because pointers are
  // resolved later.
  const DataType* typeAt(std::size_t offset) {
    Entry& entry = entries_[offset];
    if (entry.resolved != nullptr) return entry.resolved;
    limit::check(++depth_, limit::typeNesting, translatable("nested types"));
    const bool isAlias =
        entry.tag == typedefTag || entry.tag == constTag || entry.tag == volatileTag || entry.tag == restrictTag;
    entry.resolved = isAlias ? typeAt(entry.type) : entry.tag == arrayTag ? arrayType(entry) : plainType(entry);
    --depth_;
    return entry.resolved;
  }

  const DataType* plainType(const Entry& entry) {
    DataType& type = info_.types.emplace_back();
    type.bytes = std::min(entry.count, limit::variableBytes);
    type.alignment = entry.alignment;
    type.name = entry.name;
    if (entry.tag == baseTypeTag || entry.tag == enumerationTag) {
      type.kind = DataType::Kind::scalar;
      type.encoding = entry.encoding;
    } else if (entry.tag == pointerTag || entry.tag == referenceTag || entry.tag == rvalueReferenceTag) {
      type.kind = DataType::Kind::pointer;
      type.bytes = sizeof(void*);
      type.isReference = entry.tag != pointerTag;
      pointers_.emplace_back(&type, entry.type);
    } else if (entry.tag == structTag || entry.tag == classTag) {
      type.kind = DataType::Kind::structure;
      addMembers(entry, type);
    }
    return &type;
  }

  const DataType* arrayType(const Entry& entry) {
    const DataType* element = typeAt(entry.type);
    for (const std::size_t dimension : reversed(entry.children)) {
      const std::size_t count = entries_[dimension].count;
      const std::size_t bytes = element->bytes * (count <= limit::variableBytes / (element->bytes + 1) ? count : 0);
      element = &info_.types.emplace_back(DataType{DataType::Kind::array, bytes, element, {}, 0, element->nesting + 1});
      limit::check(element->nesting, limit::typeNesting, translatable("nested types"));
    }
    return element;
  }

  void addMembers(const Entry& entry, DataType& type) {
    for (const std::size_t child : entry.children) {
      const Entry& member = entries_[child];
      if ((member.tag != memberTag && member.tag != inheritanceTag) || member.location.empty() || member.bitField) {
        continue;
      }
      Cursor cursor(member.location);
      const auto offset = constantOffset(cursor);
      const DataType* memberType = typeAt(member.type);
      if (!offset || *offset > type.bytes) continue;
      type.nesting = std::max(type.nesting, memberType->nesting + 1);
      limit::check(type.nesting, limit::typeNesting, translatable("nested types"));
      if (memberType->bytes <= type.bytes - *offset)
        type.members.push_back({std::string(member.name), *offset, memberType});
    }
  }

  const ParsedSection& section_;
  DebugInfo& info_;
  std::unordered_map<std::size_t, Entry> entries_;
  std::vector<std::pair<DataType*, std::size_t>> pointers_;  // Each with the entry of what it points to.
  std::uint64_t depth_ = 0;
};

}  // namespace

void readDebugInfo(const ParsedModule& module, DebugInfo& info) {
  const auto entries = module.sections.find(".debug_info");
  const auto abbreviations = module.sections.find(".debug_abbrev");
  if (entries == module.sections.end() || abbreviations == module.sections.end()) return;
  if (!entries->second.bytes.empty()) Reader(entries->second, info).read(abbreviations->second);
}

}  // namespace gpulab::sim
