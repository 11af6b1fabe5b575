// The routines behind cuFFT. As there, no transform is scaled.
#include <unsupported/Eigen/FFT>

#include "math/routines.h"

namespace gpulab::sim::math {
namespace {

using Complex = std::complex<double>;

// Transforms every line of `length` elements that lie `stride` apart. Along the first axis, an output line may be
// shorter than that because the rest is its mirror image, and so may an input line.
std::vector<Complex> alongAxis(bool isForward, const std::vector<Complex>& from, std::size_t stride, std::size_t length,
                               std::size_t fromLength, std::size_t toLength) {
  Eigen::FFT<double> fft({}, Eigen::FFT<double>::Unscaled);
  std::vector<Complex> to(from.size() / fromLength * toLength), line(length), transformed(length);
  for (std::size_t number = 0; number < from.size() / fromLength; ++number) {
    const std::size_t outer = number / stride, inner = number % stride;
    for (std::size_t at = 0; at < length; ++at)
      line[at] = at < fromLength ? from[(outer * fromLength + at) * stride + inner] : std::conj(line[length - at]);
    if (length == 1) {
      transformed = line;
    } else {
      isForward ? fft.fwd(transformed, line) : fft.inv(transformed, line);
    }
    for (std::size_t at = 0; at < toLength; ++at) to[(outer * toLength + at) * stride + inner] = transformed[at];
  }
  return to;
}

}  // namespace

void computeTransform(const LibraryCall& call, const Arrays<Complex>& inputs, Arrays<Complex>& outputs) {
  requireFit(inputs.size() == 1 && outputs.size() == 1 && !inputs[0].empty() && !outputs[0].empty());
  const auto &from = call.inputs[0].extent, &to = call.outputs[0].extent;
  const std::size_t length = std::max(from[0], to[0]), stored = std::min(from[0], to[0]);
  requireFit(from[1] == to[1] && from[2] == to[2] && stored > length / 2);
  const bool isForward = call.routine == Routine::forwardTransform;
  std::vector<Complex> data = isForward ? alongAxis(true, inputs[0], 1, length, from[0], to[0]) : inputs[0];
  std::size_t stride = isForward ? to[0] : from[0];
  for (const std::size_t side : {from[1], from[2]}) {
    if (side > 1) data = alongAxis(isForward, data, stride, side, side, side);
    stride *= side;
  }
  outputs[0] = isForward ? std::move(data) : alongAxis(false, data, 1, length, from[0], to[0]);
}

}  // namespace gpulab::sim::math
