#include "ptx/parse/data_type.h"

#include <algorithm>

namespace gpulab::sim {

const DataType* innermostElement(const DataType* type) {
  while (type != nullptr && type->kind == DataType::Kind::array) type = type->element;
  return type;
}

bool isPadding(const DataType& type, std::size_t offset) {
  switch (type.kind) {
    case DataType::Kind::array:
      return type.element->bytes == 0 || isPadding(*type.element, offset % type.element->bytes);
    case DataType::Kind::structure:
      return std::ranges::none_of(type.members, [&](const DataType::Member& member) {
        return offset - member.offset < member.type->bytes && !isPadding(*member.type, offset - member.offset);
      });
    default: return type.kind == DataType::Kind::opaque;
  }
}

std::string subscriptsOf(const DataType& array, std::int64_t offset) {
  std::string text;
  for (const DataType* type = &array; type->kind == DataType::Kind::array && type->element->bytes != 0;
       type = type->element) {
    const std::int64_t index = elementIndex(offset, type->element->bytes);
    text += "[" + std::to_string(index) + "]";
    offset -= index * static_cast<std::int64_t>(type->element->bytes);
  }
  return text;
}

}  // namespace gpulab::sim
