// Local objects, loads, stores, atomics and texture reads.
#include <algorithm>

#include "base/utility/reversed.h"
#include "ptx/lower/lowering.h"

namespace gpulab::sim {
namespace {

using Kind = ParsedOperand::Kind;

Instruction describeAccess(Opcode opcode, const Modifiers& modifiers, bool isInCub) {
  Instruction access;
  access.opcode = opcode;
  access.space = modifiers.space();
  access.elementBytes = typeBytes(modifiers.type());
  access.elementCount = modifiers.has("v4") ? 4 : modifiers.has("v2") ? 2 : 1;
  access.isSigned = modifiers.type().starts_with('s');
  access.isReadOnly = modifiers.has("nc");
  access.isSystemWide = modifiers.has("sys");
  if (modifiers.has("volatile")) access.strength = Strength::volatileAccess;
  if (opcode == Opcode::atomic || modifiers.which({"relaxed", "acquire", "release"}))
    access.strength = Strength::atomic;
  // CUB's blocks signal to each other with these, and rely on what NVIDIA's hardware does beyond the memory model.
  if (isInCub && modifiers.which({"cg", "volatile"})) access.strength = Strength::atomic;
  return access;
}

ValueType valueTypeOf(const Modifiers& modifiers) {
  if (modifiers.type() == "f32") return ValueType::float32;
  return modifiers.type() == "f64" ? ValueType::float64 : bitsOfWidth(typeBytes(modifiers.type()) == 8);
}

}  // namespace

// The first local objects have the same indices as the function's PTX variables. The variables inside the depot follow
// them. (The depot, `__local_depot`, is the one array in which clang puts a function's stack variables.)
void Lowering::findLocalObjects() {
  if (parsed.isKernel) {
    kernelParameters = layOutParameters(parsed);
  } else {
    function.resultCount = parsed.resultCount;
    function.parameterCount = parsed.parameterCount;
  }
  for (const ParsedVariable& local : parsed.locals) {
    if (local.name.starts_with("__local_depot")) depotLocal = graph.objects.size();
    LocalObject& object = graph.objects.emplace_back();
    object.bytes = local.bytes;
    object.passesArguments = local.space == Space::parameter;
    object.callScope = object.passesArguments ? local.scope : 0;
  }
  if (depotLocal) splitDepot(parsed.locals[*depotLocal]);
}

// Splits the depot into the variables that the debug information names. The bytes between them hold temporaries.
void Lowering::splitDepot(const ParsedVariable& depot) {
  std::vector<SourceVariable> variables;
  const auto described = unit.debugInfo.variables.find(depot.name);
  if (&module == unit.modules.data() && described != unit.debugInfo.variables.end()) variables = described->second;
  std::ranges::stable_sort(variables, {}, &SourceVariable::offset);

  std::size_t end = 0;
  const auto add = [&](std::size_t objectEnd, const SourceVariable& variable) {
    if (objectEnd <= end) return;
    depotObjects[static_cast<std::int64_t>(end)] = graph.objects.size();
    // nvcc keeps a local array in registers or aligns it well, and programs move one as a float4 with no alignas.
    const bool isArray = variable.type != nullptr && variable.type->kind == DataType::Kind::array;
    const std::size_t lowBits = end % 256 - (isArray ? end % 16 : 0);
    graph.objects.push_back({variable.name, variable.type, objectEnd - end, 0, lowBits, 0, false, variable.line});
    end = objectEnd;
  };
  for (const SourceVariable& variable : variables) {
    if (variable.offset < end || variable.offset > depot.bytes) continue;
    add(variable.offset, {});
    add(std::min(variable.offset + variable.type->bytes, depot.bytes), variable);
  }
  add(std::max<std::size_t>(depot.bytes, 1), {});
}

std::optional<Lowering::FramePlace> Lowering::framePlace(const ParsedOperand& address) const {
  const auto offset = static_cast<std::int64_t>(address.bits);
  const bool inDepot = address.kind == Kind::reg ? parsed.registers[address.index].stackPointer
                                                 : address.kind == Kind::local && address.index == depotLocal;
  if (inDepot && !depotObjects.empty()) {
    const auto object = std::prev(depotObjects.upper_bound(std::max<std::int64_t>(offset, 0)));
    return FramePlace{object->second, offset - object->first};
  }
  if (address.kind != Kind::local || address.index < kernelParameters.size()) return std::nullopt;
  return FramePlace{address.index, offset};
}

NamedArray Lowering::arrayAt(const ParsedOperand& address) const {
  if (const auto place = framePlace(address)) return {place->offset == 0 ? graph.objects[place->object].type : nullptr};
  const Symbol* symbol = address.kind == Kind::name && address.bits == 0 ? program.find(unit, address.name) : nullptr;
  if (symbol == nullptr || symbol->variable == nullptr || symbol->variable->space != Space::shared) return {};
  return symbol->variable->bytes == 0 ? NamedArray{nullptr, symbol} : NamedArray{symbol->source.type};
}

Operand Lowering::addressOf(FramePlace place) {
  Instruction& instruction = emit(Opcode::localAddress, {graph.newRegister(true)});
  instruction.object = place.object;
  instruction.offset = place.offset;
  return instruction.operands[0];
}

Operand Lowering::baseOf(const ParsedOperand& address, Instruction& access) {
  const bool isInRow = address.kind == Kind::reg && indexing.rows.contains(address.index);
  if (address.kind == Kind::reg && !framePlace(address) && !isInRow)
    access.offset = static_cast<std::int64_t>(address.bits);
  if (address.kind == Kind::reg && indexing.dynamicArrays.contains(address.index))
    access.dynamicArray = indexing.dynamicArrays[address.index];
  if (access.space == Space::shared) access.offset += static_cast<std::int64_t>(windowBase(Window::shared));
  if (!isInRow) return read(address, ValueType::bits64);

  // A recent clang puts the 1 of `tile[y][x + 1]` in the access's own offset, so that is part of the column.
  const RowAddress& row = indexing.rows[address.index];
  Operand column = read(row.column, ValueType::bits64);
  if (address.bits != 0) column = compute("add.s64", {column, graph.constant(address.bits, true)});
  column = compute("tagrow.u64", {column, graph.constant(row.rowBytes, true), graph.constant(rowTag, true)});
  return compute("add.s64", {read(row.start, ValueType::bits64), column});
}

void Lowering::lowerLoad(const Modifiers& modifiers) {
  Instruction load = describeAccess(Opcode::load, modifiers, isInCub);
  const std::span<const ParsedOperand> destinations = itemsOf(operand(0));
  const ParsedOperand& address = operand(1);
  if (load.elementBytes == 0 || destinations.size() != load.elementCount) unsupported();
  if (address.kind == Kind::local && builtinArguments.contains(address.index)) {
    return write(destinations[0], builtinArguments[address.index], load.isSigned);
  }

  std::vector<Operand> values;
  for (std::size_t at = 0; at < destinations.size(); ++at) values.push_back(graph.newRegister(load.elementBytes == 8));
  const auto place = framePlace(address);
  const bool isArgument = !place && address.kind == Kind::local;
  if (isArgument || fitsObject(place, load.accessBytes())) {
    load.opcode = isArgument ? Opcode::loadParameter : Opcode::loadFrame;
    load.object = isArgument ? 0 : place->object;
    load.offset =
        isArgument ? static_cast<std::int64_t>(kernelParameters[address.index].offset + address.bits) : place->offset;
    load.strength = Strength::plain;
    load.resultCount = load.elementCount = 1;
    for (const Operand& value : values) {
      load.operands = {value};
      emit(load);
      load.offset += load.elementBytes;
    }
  } else {
    load.operands = values;
    load.resultCount = values.size();
    load.operands.push_back(baseOf(address, load));
    emit(load);
  }
  for (std::size_t at = 0; at < values.size(); ++at) write(destinations[at], values[at], load.isSigned);
}

void Lowering::lowerStore(const Modifiers& modifiers) {
  Instruction store = describeAccess(Opcode::store, modifiers, isInCub);
  const ParsedOperand& address = operand(0);
  std::vector<Operand> values;
  for (const ParsedOperand& source : itemsOf(operand(1))) values.push_back(read(source, valueTypeOf(modifiers)));
  if (store.elementBytes == 0 || values.size() != store.elementCount) unsupported();
  if (address.kind == Kind::local && builtinArguments.contains(address.index)) {
    const Operand argument = builtinArguments[address.index];
    emit(makeCopy(argument, resize(values[0], argument.wide)));
    return;
  }

  fenceIfReleasing(modifiers);
  const auto place = framePlace(address);
  if (!fitsObject(place, store.accessBytes())) {
    store.operands = {baseOf(address, store)};
    store.operands.insert(store.operands.end(), values.begin(), values.end());
    emit(store);
    return;
  }
  requireAlignmentOfCopy(*place);
  store.opcode = Opcode::storeFrame;
  store.object = place->object;
  store.offset = place->offset;
  store.strength = Strength::plain;
  store.elementCount = 1;
  for (const Operand& value : values) {
    store.operands = {value};
    emit(store);
    store.offset += store.elementBytes;
  }
}

// Unoptimised code copies a float4 as two 8-byte halves, but a GPU would use one load that needs 16-byte alignment. So
// this makes the load of the lower half require that alignment.
void Lowering::requireAlignmentOfCopy(FramePlace place) {
  const DataType* type = graph.objects[place.object].type;
  BasicBlock& block = graph.blocks[currentBlock];
  if (type == nullptr || type->alignment < 16 || place.offset != 0) return;
  std::vector<Instruction*> loads;  // The lower half, and then the upper, which came first.
  for (Instruction& earlier : reversed(std::span(block).last(std::min<std::size_t>(block.size(), 8)))) {
    if (earlier.opcode == Opcode::load && earlier.elementBytes == 8 && earlier.site == site) loads.push_back(&earlier);
  }
  if (loads.size() >= 2 && loads[1]->offset == loads[0]->offset + 8 &&
      loads[1]->sources()[0] == loads[0]->sources()[0]) {
    loads[0]->structAlignment = 16;
  }
}

// Clang folds a constant index past the end of a local array into the address of another variable, so the PTX does not
// show the overrun. Clang's warning does, and this emits a load at that index so that it is reported.
void Lowering::repeatKnownOverruns(const SourceLine& line) {
  for (const KnownOverrun& overrun : unit.image.overruns) {
    if (overrun.line != line.line || !line.file.ends_with(overrun.file)) continue;
    const auto object = std::ranges::find(graph.objects, overrun.array, &LocalObject::name);
    if (object == graph.objects.end() || object->type->kind != DataType::Kind::array ||
        object->type->element->kind == DataType::Kind::array ||
        std::ranges::count(graph.objects, overrun.array, &LocalObject::name) > 1) {
      continue;
    }
    const auto number = static_cast<std::uint32_t>(object - graph.objects.begin());
    const Operand address =
        addressOf({number, overrun.index * static_cast<std::int64_t>(object->type->element->bytes)});
    emit(Opcode::load, {graph.newRegister(false)}, {address}).elementBytes = 1;
  }
}

bool Lowering::fitsObject(const std::optional<FramePlace>& place, int bytes) const {
  return place && place->offset >= 0 &&
         place->offset <= static_cast<std::int64_t>(graph.objects[place->object].bytes) - bytes;
}

void Lowering::lowerAtomic(const Modifiers& modifiers) {
  Instruction atomic = describeAccess(Opcode::atomic, modifiers, isInCub);
  // In the order of AtomicKind, whose floating-point additions have no name of their own.
  const auto kind = modifiers.which({"add", "", "", "min", "max", "inc", "dec", "and", "or", "xor", "exch", "cas"});
  const bool isFloat = modifiers.type().find('f') != std::string_view::npos;
  if (!kind || atomic.elementBytes < 2 || atomic.elementCount != 1 || (isFloat && *kind != 0)) unsupported();
  if (modifiers.has("") || (isFloat && !modifiers.has("noftz") && !modifiers.which({"f32", "f64"}))) unsupported();
  atomic.mode = *kind;
  if (isFloat && modifiers.has("noftz")) {
    const Operation& addition = operationNamed("add.rn." + std::string(modifiers.type()));
    atomic.mode = static_cast<std::uint8_t>(AtomicKind::addPacked);
    atomic.run = addition.run;
    atomic.variant = addition.variant;
  } else if (isFloat) {
    atomic.mode = static_cast<std::uint8_t>(AtomicKind::addFloat);
  }

  fenceIfReleasing(modifiers);
  const std::size_t first = modifiers.name() == "atom" ? 1 : 0;
  const Operand old = graph.newRegister(atomic.elementBytes == 8);
  atomic.resultCount = 1;
  atomic.operands = {old, baseOf(operand(first), atomic), read(operand(first + 1), valueTypeOf(modifiers))};
  if (modifiers.has("cas")) atomic.operands.push_back(read(operand(first + 2), valueTypeOf(modifiers)));
  emit(atomic);
  if (first == 1) write(operand(0), old, atomic.isSigned);
}

void Lowering::lowerTexture(const Modifiers& modifiers) {
  const auto geometry = modifiers.which({"1d", "2d", "3d", "a1d", "a2d"});
  const std::span<const ParsedOperand> destinations = itemsOf(operand(0));
  const std::span<const ParsedOperand> where = itemsOf(operand(1));
  if (!geometry || destinations.size() != 4 || where.size() != 2 || statement->operands.size() != 2) unsupported();
  const bool layered = *geometry >= 3;
  const std::size_t dimensions = *geometry % 3 + 1;
  const bool isFetch = modifiers.type() == "s32";
  const std::span<const ParsedOperand> coordinates = itemsOf(where[1]);
  if ((isFetch && *geometry != 0) || coordinates.size() < dimensions + (layered ? 1 : 0)) unsupported();

  std::vector<Operand> sources{read(where[0], ValueType::bits64),
                               layered ? read(coordinates[0], ValueType::bits32) : graph.constant(0, false)};
  for (const ParsedOperand& coordinate : coordinates.subspan(layered ? 1 : 0, dimensions)) {
    sources.push_back(read(coordinate, valueTypeOf(modifiers)));
  }
  std::vector<Operand> channels;
  while (channels.size() < destinations.size()) channels.push_back(graph.newRegister(false));
  emit(Opcode::texture, channels, sources).mode = isFetch ? 0 : dimensions;
  for (std::size_t at = 0; at < channels.size(); ++at) write(destinations[at], channels[at]);
}

void Lowering::fenceIfReleasing(const Modifiers& modifiers) {
  if (modifiers.which({"release", "acq_rel"})) emitFence(modifiers);
}

void Lowering::emitFence(const Modifiers& modifiers) {
  emit(Opcode::fence).mode = static_cast<std::uint8_t>(modifiers.has("cta") ? FenceScope::block : FenceScope::device);
}

}  // namespace gpulab::sim
