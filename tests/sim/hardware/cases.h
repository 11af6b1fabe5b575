// The instructions and library functions that are compared with hardware.
#pragma once

#include <string>
#include <vector>

namespace gpulab::hardware {

// A result passes if it is within either bound. With both at zero it must match bit for bit, even if it is a NaN.
struct Tolerance {
  double ulps = 0;
  double absolute = 0;
  // Where only some finite values of the last source are compared, this says which.
  bool (*covers)(double) = nullptr;

  bool exact() const { return ulps == 0 && absolute == 0; }
};

// An operand's type is PTX's name for it, "count" for a 32-bit number that is usually small, such as a shift, or
// "lane" for one below 32.
using Types = std::vector<std::string>;

// Signatures in which T stands for the type at hand.
inline const Types unary = {"T", "T"};
inline const Types binary = {"T", "T", "T"};

struct Case {
  std::string name;  // An opcode, or a function that starts with __nv_.
  Types results;
  Types sources;
  Tolerance tolerance{};
  int immediate = -1;         // A last operand that must be a literal.
  std::vector<int> braces{};  // For a matrix instruction, the number of registers in D, A, B and C.

  bool isFunction() const { return name.starts_with("__nv_"); }
  std::string key() const { return immediate < 0 ? name : name + " " + std::to_string(immediate); }
};

std::vector<Case> instructionCases();
std::vector<Case> libraryCases();

// Expands each {a,b} as a shell does.
std::vector<std::string> expand(const std::string& pattern);

// The width of the register that holds a type.
int registerBits(const std::string& type);

}  // namespace gpulab::hardware
