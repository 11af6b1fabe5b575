// What the headers of the math libraries and of NVTX need from the runtime.
#include "api/make_work.h"
#include "base/language/phrase.h"

using namespace gpulab;
using namespace gpulab::sim;

namespace {

std::map<unsigned long long, operation::Range>& openRanges() {
  static auto* const ranges = new std::map<unsigned long long, operation::Range>;  // Static destructors may end one.
  return *ranges;
}

void reportMistake(Phrase message, Phrase help) {
  runApiCall([&](Runtime& runtime) {
    runtime.device(operation::Report{FindingKind::invalidCall, message, phrase("this call fails, and does nothing"),
                                     help, currentHostPlace()});
  });
}

}  // namespace

cudaError_t gpulabSimCallLibrary(const gpulab_sim::LibraryCall* call, cudaStream_t stream, int device) {
  return runApiCall([&](Runtime& runtime) {
    if (device != Runtime::currentDevice) {
      runtime.fail(cudaErrorInvalidResourceHandle, FindingKind::wrongDevice,
                   phrase("device {} is current, but {} is given a handle of device {}", Runtime::currentDevice,
                          call->name, device),
                   phrase("create a handle for each device, and call cudaSetDevice before each use"));
    }
    runtime.submit(runtime.stream(stream), {*call, currentHostPlace()});
    if (std::ranges::any_of(call->outputs, &gpulab_sim::ArrayOperand::mayBePageable))
      runtime.synchronize(runtime.stream(stream));
  });
}

void gpulabSimRejectArgument(const char* function, const char* argument, long long value, long long least,
                             bool mustBeEqual) {
  reportMistake(
      mustBeEqual ? phrase("{} is given {} as `{}`, which must be {}", function, value, argument, least)
                  : phrase("{} is given {} as `{}`, which must be at least {}", function, value, argument, least),
      std::string_view(argument).starts_with("ld")
          ? phrase(
                "cuBLAS stores a matrix column by column: a leading dimension is at least the number of rows in memory")
          : phrase("check the order of the arguments"));
}

void gpulabSimRejectHandle(const char* function) {
  reportMistake(phrase("{} is given a handle that was destroyed, never created, or made for something else", function),
                phrase("create the {} before its first use, and destroy it once, after its last", phrase("handle")));
}

void gpulabSimLacks(const char* feature) {
  runApiCall([&](Runtime& runtime) { runtime.dieOfUnsupported(std::string(feature)); }, AfterFault::works);
  exitAtOnce(2);
}

unsigned long long gpulabSimBeginRange(const char* name) {
  static unsigned long long count = 0;
  unsigned long long range = 0;
  const auto begin = [&](Runtime& runtime) {
    range = ++count;
    openRanges()[range] = {name != nullptr ? name : "", runtime.device.state().hostSeconds, currentHostPlace()};
  };
  runApiCall(begin, AfterFault::works);
  return range;
}

void gpulabSimEndRange(unsigned long long range) {
  const auto end = [&](Runtime& runtime) {
    if (const auto open = openRanges().extract(range)) runtime.device(open.mapped());
  };
  runApiCall(end, AfterFault::works);
}
