#include "observers/debugger/thread_view.h"

#include <fmt/ranges.h>

#include <fstream>
#include <regex>

#include "observers/debugger/value_text.h"
#include "observers/describe.h"

namespace gpulab::sim {
namespace {

using report::debugging::Item;

constexpr int mostNumbersShown = 256;

// A library's variable may be in the frame of the user's function that it is inlined into.
bool isUsersName(const std::string& name) { return !name.empty() && !name.starts_with("__"); }

}  // namespace

std::optional<std::uint32_t> ThreadView::localNamed(const std::string& name) const {
  const std::vector<LocalObject>& objects = step.frame.function->objects;
  const std::uint32_t line = step.block.gpu().program.line(step.site()).line;
  // Of several with one name, the one that was declared last before this line is in scope.
  const auto rank = [&](const LocalObject& object) { return object.line <= line ? object.line + 1 : 0; };
  std::optional<std::uint32_t> best;
  for (std::uint32_t at = 0; at < objects.size(); ++at) {
    if (objects[at].name != name || objects[at].bytes == 0 || objects[at].type == nullptr) continue;
    if (!best || rank(objects[at]) > rank(objects[*best])) best = at;
  }
  return best;
}

std::vector<std::string> ThreadView::localNames() const {
  const std::uint32_t line = step.block.gpu().program.line(step.site()).line;
  std::vector<const LocalObject*> declared;
  for (const LocalObject& object : step.frame.function->objects) {
    if (isUsersName(object.name) && object.bytes != 0 && object.line <= line) declared.push_back(&object);
  }
  std::ranges::stable_sort(declared, {}, &LocalObject::line);
  std::vector<std::string> names;
  const auto add = [&](const std::string& name) {
    if (!name.empty() && std::ranges::count(names, name) == 0) names.push_back(name);
  };
  for (const KernelParameter& parameter : step.block.pass.kernel.parameters) {
    if (step.frame.depth == 0) add(parameter.source.name);
  }
  for (const LocalObject* object : declared) add(object->name);
  return names;
}

std::vector<std::string> ThreadView::sharedAndGlobalNames() const {
  std::vector<std::string> names;
  for (const Region& region : step.block.sharedRegions) {
    if (!region.name.empty()) names.emplace_back(region.name);
  }
  for (const Symbol* variable : step.block.pass.kernel.variables) {
    if (variable->source.type != nullptr && isUsersName(variable->source.name)) names.push_back(variable->source.name);
  }
  return names;
}

// The debug information has no type for an extern array, so it is read from the declaration.
const DataType* ThreadView::typeOfDynamicShared(const std::string& name) {
  const std::regex declaration(R"(__shared__\s+(?:volatile\s+)?(\w[\w ]*\w)\s+)" + name + R"(\s*\[)");
  const DataType* element = builtinType("unsigned char");
  std::ifstream source(step.block.gpu().program.line(step.site()).file);
  std::smatch found;
  for (std::string line; std::getline(source, line);) {
    if (std::regex_search(line, found, declaration) && builtinType(found.str(1)) != nullptr)
      element = builtinType(found.str(1));
  }
  return arrayOf(element, step.block.launch().dynamicSharedBytes / element->bytes);
}

SourceValue ThreadView::variable(const std::string& name) {
  const auto unlessReference = [&](const SourceValue& value) {
    return value.type->isReference ? SourceValue{value.type->element, bitsOf(value)} : value;
  };
  if (const auto local = localNamed(name)) {
    const Region region = regionOf(step.frame, *local);
    return unlessReference({region.type, region.begin});
  }
  const Kernel& kernel = step.block.pass.kernel;
  for (const KernelParameter& parameter : kernel.parameters) {
    if (step.frame.depth == 0 && parameter.source.name == name)
      return {parameter.source.type, windowBase(Window::parameter) + parameter.offset};
  }
  for (const Region& region : step.block.sharedRegions) {
    if (region.name == name && region.isDynamicShared) return {typeOfDynamicShared(name), region.begin};
    if (region.name == name && region.type != nullptr) return {region.type, region.begin};
  }
  for (const Symbol* symbol : kernel.variables) {
    if (symbol->source.name == name && symbol->source.type != nullptr) return {symbol->source.type, symbol->address};
  }
  throw DebuggerError{phrase(
      "there is no variable `{}` here; `info locals` lists them, and macros and constexpr values are not known", name)};
}

std::optional<SourceValue> ThreadView::builtin(std::string_view name, std::optional<int> axis) const {
  const Block& block = step.block;
  const std::map<std::string_view, Index3> vectors = {
      {"threadIdx", unflatten(step.warp.firstThread + lane, block.launch().block)},
      {"blockIdx", block.position},
      {"blockDim", block.launch().block},
      {"gridDim", block.launch().grid}};
  const std::map<std::string_view, int> numbers = {
      {"warpSize", block.warpSize}, {"$lane", lane}, {"$warp", step.warp.index}};
  if (numbers.contains(name)) return SourceValue{builtinType("int"), {}, static_cast<std::uint64_t>(numbers.at(name))};
  if (!vectors.contains(name)) return std::nullopt;
  if (!axis)
    throw DebuggerError{phrase("{0} is ({1}); write {0}.x to use a part of it", name,
                               fmt::format("{}", fmt::join(vectors.at(name), ", ")))};
  return SourceValue{builtinType("unsigned"), {}, vectors.at(name)[*axis]};
}

std::optional<Region> ThreadView::regionHolding(Address address, std::size_t bytes) const {
  const Region region = regionNear(step, address);
  const bool isLive =
      region.data != nullptr ? region.allocation == nullptr || !region.allocation->freed : region.frame != nullptr;
  return isLive && bytes <= region.bytes && address - region.begin <= region.bytes - bytes ? std::optional(region)
                                                                                           : std::nullopt;
}

std::uint64_t ThreadView::bitsOf(const SourceValue& value) const {
  if (value.type->kind == DataType::Kind::array) return value.address.value_or(0);
  if (!isShownAsNumber(*value.type))
    throw DebuggerError{phrase("a value of type {} is not a number", typeText(*value.type))};
  if (!value.address) return value.bits;
  const std::optional<Region> region = regionHolding(*value.address, value.type->bytes);
  if (!region) throw DebuggerError{phrase("that element lies outside every array")};
  std::uint64_t bits = 0;
  for (std::size_t byte = 0; byte < value.type->bytes; ++byte)
    bits |= std::to_integer<std::uint64_t>(byteAt(step, *region, lane, *value.address - region->begin + byte))
            << 8 * byte;
  return bits;
}

const DataType* ThreadView::pointerTo(const DataType* type) {
  return &madeTypes_.emplace_back(DataType{DataType::Kind::pointer, sizeof(Address), type, {}});
}

const DataType* ThreadView::arrayOf(const DataType* element, std::size_t count) {
  return &madeTypes_.emplace_back(DataType{DataType::Kind::array, element->bytes * count, element, {}});
}

std::uint64_t ThreadView::elementCount(const SourceValue& value) const {
  const DataType* element = value.type->element;
  if (element == nullptr || element->bytes == 0) return 0;
  if (value.type->kind == DataType::Kind::array) return value.type->bytes / element->bytes;
  if (value.address && !regionHolding(*value.address, sizeof(Address))) return 0;
  const Address target = bitsOf(value);
  const std::optional<Region> region = regionHolding(target, element->bytes);
  return region ? (region->begin + region->bytes - target) / element->bytes : 0;
}

std::string ThreadView::textOf(const SourceValue& value, int& numbersLeft) {
  const DataType& type = *value.type;
  if (isShownAsNumber(type)) {
    --numbersLeft;
    const std::optional<Region> region = value.address ? regionHolding(*value.address, type.bytes) : std::nullopt;
    if (value.address && !region) return tr("<outside the array>");
    if (region && step.block.isUnset(*region, lane, *value.address - region->begin)) return tr("<unset>");
    const std::uint64_t count = elementCount(value);
    return numberText(type, bitsOf(value)) + (count != 0 ? fmt::format(" ({})", countOf(count, "element")) : "");
  }
  std::vector<std::string> parts;
  const std::uint64_t count = type.kind == DataType::Kind::array ? elementCount(value) : type.members.size();
  for (std::uint64_t at = 0; at < count && numbersLeft > 0; ++at) {
    if (type.kind == DataType::Kind::array) {
      parts.push_back(textOf({type.element, *value.address + at * type.element->bytes}, numbersLeft));
    } else {
      const DataType::Member& member = type.members[at];
      parts.push_back((member.name.empty() ? "" : member.name + " = ") +
                      textOf({member.type, *value.address + member.offset}, numbersLeft));
    }
  }
  numbersLeft -= parts.empty() ? 1 : 0;
  if (parts.size() < count) parts.emplace_back("...");
  return fmt::format("{{{}}}", fmt::join(parts, ", "));
}

Item ThreadView::describe(const std::string& expression, const SourceValue& value) {
  int numbersLeft = mostNumbersShown;
  return {expression, textOf(value, numbersLeft), typeText(*value.type),
          expression, elementCount(value),        isShownAsNumber(*value.type) ? 0 : value.type->members.size()};
}

std::vector<Item> ThreadView::partsOf(const std::string& expression, const SourceValue& value, std::uint64_t first,
                                      std::uint64_t count) {
  static const std::regex postfixOnly(R"([\w.\[\]]+)");
  const std::string whole = std::regex_match(expression, postfixOnly) ? expression : '(' + expression + ')';
  std::vector<Item> parts;
  for (std::uint64_t at = first; at < elementCount(value) && at - first < count; ++at) {
    const DataType* element = value.type->element;
    parts.push_back(describe(fmt::format("{}[{}]", whole, at), {element, bitsOf(value) + at * element->bytes}));
    parts.back().name = fmt::format("[{}]", at);
  }
  for (const DataType::Member& member : value.type->members) {
    const SourceValue part{member.type, value.address.value_or(0) + member.offset};
    if (member.name.empty()) {
      std::ranges::move(partsOf(expression, part, 0, count), std::back_inserter(parts));
    } else {
      parts.push_back(describe(whole + '.' + member.name, part));
      parts.back().name = member.name;
    }
  }
  return parts;
}

}  // namespace gpulab::sim
