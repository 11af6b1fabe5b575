#include "kernel_source.h"

#include <sstream>

namespace gpulab::hardware {
namespace {

// A texture fetch returns the same bits whatever type is requested, so one kernel serves every format.
constexpr const char* prologue = R"(
typedef unsigned long long Bits;
#define AT(column) ((column) * gridDim.x * blockDim.x + blockIdx.x * blockDim.x + threadIdx.x)
template <class To, class From> __device__ To as(From from) { union { Bits zero; From from; To to; } u{}; u.from = from; return u.to; }
extern "C" __global__ void sample(cudaTextureObject_t texture, int dimensions, int layered, const float3* positions, uint4* out) {
  float3 at = positions[AT(0)];
  out[AT(0)] = dimensions == 0 ? tex1Dfetch<uint4>(texture, (int)at.x)
             : dimensions == 3 ? tex3D<uint4>(texture, at.x, at.y, at.z)
             : dimensions == 1 ? (layered ? tex1DLayered<uint4>(texture, at.x, (int)at.z) : tex1D<uint4>(texture, at.x))
             : layered ? tex2DLayered<uint4>(texture, at.x, at.y, (int)at.z) : tex2D<uint4>(texture, at.x, at.y);
}
)";

const char* cppType(const std::string& type) {
  if (type == "f32") return "float";
  if (type == "f64") return "double";
  return registerBits(type) == 64 ? "long long" : "int";
}

void writeDeclaration(std::ostream& source, const Case& function) {
  source << "extern \"C\" __device__ " << cppType(function.results[0]) << ' ' << function.name << '(';
  for (std::size_t i = 0; i < function.sources.size(); i++)
    source << (i > 0 ? ", " : "") << cppType(function.sources[i]);
  source << ");\n";
}

void writeCall(std::ostream& source, const Case& function) {
  source << "  out[AT(0)] = as<Bits>(" << function.name << '(';
  for (std::size_t i = 0; i < function.sources.size(); i++) {
    source << (i > 0 ? ", " : "") << "as<" << cppType(function.sources[i]) << ">(in[AT(" << i << ")])";
  }
  source << "));\n";
}

void writeOperands(std::ostream& source, const Case& instruction, int count) {
  bool braced = !instruction.braces.empty();
  int operand = 0;
  for (int size : braced ? instruction.braces : std::vector<int>(count, 1)) {
    source << (operand > 0 ? ", " : " ") << (braced ? "{" : "");
    for (int i = 0; i < size; i++) source << (i > 0 ? ", v" : "v") << operand++;
    source << (braced ? "}" : "");
  }
  if (instruction.immediate >= 0) source << ", " << instruction.immediate;
}

// Operand i is the register v<i>, of its own type, which is moved from or to the 64-bit %<i>.
void writeAssembly(std::ostream& source, const Case& instruction) {
  Types types = instruction.results;
  types.insert(types.end(), instruction.sources.begin(), instruction.sources.end());
  int count = static_cast<int>(types.size());
  int resultCount = static_cast<int>(instruction.results.size());

  source << "  asm volatile(\"{";
  for (int i = 0; i < count; i++) {
    int bits = registerBits(types[i]);
    source << " .reg ." << (bits == 1 ? "pred" : "b" + std::to_string(bits)) << " v" << i << ';';
    if (i < resultCount) continue;
    if (bits == 1) {
      source << " setp.ne.u64 v" << i << ", %" << i << ", 0;";
    } else {
      source << " cvt.u" << bits << ".u64 v" << i << ", %" << i << ';';
    }
  }
  source << ' ' << instruction.name;
  writeOperands(source, instruction, count);
  source << ';';
  for (int i = 0; i < resultCount; i++) {
    int bits = registerBits(types[i]);
    if (bits == 1) {
      source << " selp.u64 %" << i << ", 1, 0, v" << i << ';';
    } else {
      source << " cvt.u64.u" << bits << " %" << i << ", v" << i << ';';
    }
  }
  source << " }\"";
  for (int i = 0; i < count; i++) {
    source << (i == 0 || i == resultCount ? " : " : ", ");
    source << (i < resultCount ? "\"=l\"(out[AT(" : "\"l\"(in[AT(") << (i < resultCount ? i : i - resultCount) << ")])";
  }
  source << ");\n";
}

}  // namespace

std::string kernelSource(const std::vector<Case>& cases) {
  std::ostringstream source;
  source << prologue;
  for (std::size_t index = 0; index < cases.size(); index++) {
    const Case& testCase = cases[index];
    if (testCase.isFunction()) writeDeclaration(source, testCase);
    source << "extern \"C\" __global__ void kernel" << index << "(const Bits* in, Bits* out) {\n";
    (testCase.isFunction() ? writeCall : writeAssembly)(source, testCase);
    source << "}\n";
  }
  return source.str();
}

}  // namespace gpulab::hardware
