#include "machine/device_printf.h"

#include <cstdio>

#include "base/language/language.h"
#include "base/utility/round_up.h"

namespace gpulab::sim {
namespace {

// These two limits keep an endless loop that prints from filling the host's memory. A GPU's buffer is much smaller.
constexpr std::size_t mostBytesPerBlock = 16 << 20;
constexpr std::uint64_t stepsPerCall = 200;

// Reads the arguments that the compiler packed into local memory, each aligned to its size.
class Arguments {
 public:
  Arguments(const Step& step, int lane)
      : step_(step), lane_(lane), address_(step.get(step.source(1), lane)), region_(regionNear(step, address_)) {}

  // Returns zero if there are no more arguments. The compiler has already warned about such a call.
  template <class Value>
  Value next() {
    address_ = roundUp(address_, sizeof(Value));
    const std::size_t offset = address_ - region_.begin;
    address_ += sizeof(Value);
    ++count;
    Value value{};
    if (region_.kind != RegionKind::local || offset > region_.bytes || sizeof(Value) > region_.bytes - offset)
      return value;
    std::array<std::byte, sizeof value> bytes;
    for (std::size_t at = 0; at < bytes.size(); ++at) bytes[at] = byteAt(step_, region_, lane_, offset + at);
    std::memcpy(&value, bytes.data(), sizeof value);
    step_.block.events.printing(step_, lane_, region_, offset);
    return value;
  }

  int count = 0;

 private:
  const Step& step_;
  int lane_;
  Address address_;
  Region region_;
};

template <class Value>
void appendFormatted(std::string& text, const std::string& specification, Value value) {
  const int length = std::snprintf(nullptr, 0, specification.c_str(), value);
  if (length <= 0 || static_cast<std::size_t>(length) > mostBytesPerBlock) return;
  text.resize(text.size() + length);
  std::snprintf(&text[text.size() - length], length + 1, specification.c_str(), value);
}

// `directive` is the text after a percent sign, up to and including the conversion letter.
void appendDirective(std::string& text, std::string_view directive, const Step& step, int lane, Arguments& arguments) {
  const char conversion = directive.back();
  std::string specification = "%";
  bool isLong = false;
  for (const char c : directive.substr(0, directive.size() - 1)) {
    if (std::string_view("lzjtL").find(c) != std::string_view::npos) {
      isLong = true;
    } else {
      specification += c == '*' ? std::to_string(arguments.next<int>()) : std::string(1, c);
    }
  }
  if (std::string_view("diouxX").find(conversion) != std::string_view::npos && isLong) {
    appendFormatted(text, specification + "ll" + conversion, arguments.next<long long>());
  } else if (std::string_view("diouxXc").find(conversion) != std::string_view::npos) {
    appendFormatted(text, specification + conversion, arguments.next<int>());
  } else if (std::string_view("aAeEfFgG").find(conversion) != std::string_view::npos) {
    appendFormatted(text, specification + conversion, arguments.next<double>());
  } else if (conversion == 'p') {
    appendFormatted(text, specification + conversion, arguments.next<void*>());
  } else if (conversion == 's') {
    const std::size_t dot = specification.find('.');
    const std::size_t most = dot == std::string::npos ? SIZE_MAX : std::strtoull(&specification[dot + 1], nullptr, 10);
    const auto address = arguments.next<Address>();
    appendFormatted(text, specification + conversion,
                    address == 0 ? "(null)" : readDeviceString(step, lane, address, most).c_str());
  } else {
    text += conversion == '%' ? "%" : "%" + std::string(directive);
  }
}

}  // namespace

std::string readDeviceString(const Step& step, int lane, Address address, std::size_t mostBytes) {
  const Region region = regionNear(step, address);
  const std::size_t readable = region.buffer != nullptr && !region.buffer->isUsable() ? 0 : region.bytes;
  std::string text;
  for (; text.size() < mostBytes; ++address) {
    if (address - region.begin >= readable) {
      step.block.events.badAddress(step, region, lane, address);
      break;
    }
    const auto c = static_cast<char>(byteAt(step, region, lane, address - region.begin));
    if (c == '\0') break;
    text += c;
  }
  return text;
}

void printFromDevice(const Step& step, int lane) {
  const std::string format = readDeviceString(step, lane, step.get(step.source(0), lane));
  Arguments arguments(step, lane);
  std::string text;
  for (std::size_t at = 0; at < format.size(); ++at) {
    const std::size_t end =
        format[at] == '%' ? format.find_first_not_of("-+ #0123456789.*hlzjtL", at + 1) : std::string::npos;
    if (end == std::string::npos) {
      text += format[at];
    } else {
      appendDirective(text, std::string_view(format).substr(at + 1, end - at), step, lane, arguments);
      at = end;
    }
  }
  step.set(step.instruction.operands[0], lane, arguments.count);

  Block& block = step.block;
  block.steps += stepsPerCall;
  block.printedBytes += text.size();
  if (block.printedBytes > mostBytesPerBlock) return;
  auto& output = block.worker.output;
  if (output.empty() || output.back().first != block.index) output.emplace_back(block.index, "");
  output.back().second += text;
}

}  // namespace gpulab::sim
