#include "host/call_stack.h"

#include <link.h>
#include <unwind.h>

#include <span>

namespace gpulab::sim {
namespace {

struct Executable {
  Address base = 0;  // What the loader has added to its addresses.
  Address begin = UINT64_MAX;
  Address end = 0;
};

// The loader lists the executable first.
Executable findExecutable() {
  Executable executable;
  dl_iterate_phdr(
      [](dl_phdr_info* object, std::size_t, void* result) {
        auto& found = *static_cast<Executable*>(result);
        found.base = object->dlpi_addr;
        for (const auto& segment : std::span(object->dlpi_phdr, object->dlpi_phnum)) {
          if (segment.p_type != PT_LOAD) continue;
          found.begin = std::min<Address>(found.begin, found.base + segment.p_vaddr);
          found.end = std::max<Address>(found.end, found.base + segment.p_vaddr + segment.p_memsz);
        }
        return 1;
      },
      &executable);
  return executable;
}

struct Unwinding {
  CallStack stack{};
  std::size_t count = 0;
};

_Unwind_Reason_Code addFrame(_Unwind_Context* context, void* data) {
  static const Executable executable = findExecutable();
  auto& unwinding = *static_cast<Unwinding*>(data);
  int isExact = 0;  // Set for a frame that a signal interrupted. In other frames the address is the one after the call.
  const Address next = _Unwind_GetIPInfo(context, &isExact);
  if (next == 0) return _URC_END_OF_STACK;
  if (next >= executable.begin && next < executable.end) {
    unwinding.stack[unwinding.count++] = next - executable.base - (isExact != 0 ? 0 : 1);
  }
  return unwinding.count + 1 == unwinding.stack.size() ? _URC_END_OF_STACK : _URC_NO_REASON;
}

}  // namespace

Place currentHostPlace() {
  Unwinding unwinding;
  _Unwind_Backtrace(addFrame, &unwinding);
  return {noSite, unwinding.stack};
}

std::uint64_t stackFrameAround(Address address) {
  struct Search {
    Address address;
    Address function = 0;  // Of the outermost frame so far that starts at or below the address.
    std::uint64_t identity = 0;
  } search{address};
  _Unwind_Backtrace(
      [](_Unwind_Context* context, void* data) {
        auto& found = *static_cast<Search*>(data);
        const Address start = _Unwind_GetCFA(context);
        if (start <= found.address) {
          found.function = _Unwind_GetRegionStart(context);
          return _URC_NO_REASON;
        }
        if (found.function != 0) found.identity = found.function << 32 ^ start;
        return _URC_END_OF_STACK;
      },
      &search);
  return search.identity;
}

bool crossesStackFrames(Address begin, std::size_t bytes) {
  struct Search {
    Address begin;
    std::size_t bytes;
    bool found;
  } search{begin, bytes, false};
  if (begin < reinterpret_cast<Address>(&search)) return false;
  _Unwind_Backtrace(
      [](_Unwind_Context* context, void* data) {
        auto& range = *static_cast<Search*>(data);
        const Address boundary = _Unwind_GetCFA(context);
        range.found |= boundary > range.begin && boundary - range.begin < range.bytes;
        return _URC_NO_REASON;
      },
      &search);
  return search.found;
}

}  // namespace gpulab::sim
