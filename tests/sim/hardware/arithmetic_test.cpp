// Tests what the hardware recording cannot: rare roundings that its inputs miss, and the simulator's own interface.
#include <doctest/doctest.h>

#include <array>
#include <bit>
#include <cmath>
#include <random>
#include <string>

#include "arithmetic/float_format.h"
#include "arithmetic/operation.h"

namespace gpulab::sim {
namespace {

using std::uint32_t;

// For an instruction whose operands all take 32 bits.
template <class... Sources>
uint32_t runOnOneValue(const Operation& operation, Sources... sources) {
  alignas(32) std::array<std::array<uint32_t, laneGroup>, 4> registers{};
  std::size_t next = 1;
  (registers[next++].fill(std::bit_cast<uint32_t>(sources)), ...);
  void* operands[] = {&registers[0], &registers[1], &registers[2], &registers[3]};
  operation.run(operands, operation.variant);
  return registers[0].back();
}

Operation instruction(const char* opcode) { return findInstruction(opcode).value_or(Operation{}); }

TEST_CASE("fma rounds once, even where double precision lands on a tie") {
  Operation fma = instruction("fma.rn.f32");
  std::mt19937 random(1);
  int differentFromDouble = 0;
  for (int sample = 0; sample < 2000; sample++) {
    // The product is just under half an ulp of the addend, which is subnormal in every second sample.
    bool subnormal = sample % 2 == 0;
    float a = std::ldexp(1 + 0x1p-23F, subnormal ? -75 : -12);
    float b = std::ldexp(sample % 4 < 2 ? 1 - 0x1p-23F : 0x1p-23F - 1, subnormal ? -75 : -12);
    auto c = std::bit_cast<float>(static_cast<uint32_t>(random() % 0x800000) | (subnormal ? 0 : 0x3f800000));
    float wanted = std::fma(a, b, c);
    differentFromDouble += static_cast<int>(wanted != static_cast<float>(static_cast<double>(a) * b + c));
    REQUIRE(runOnOneValue(fma, a, b, c) == std::bit_cast<uint32_t>(wanted));
  }
  CHECK(differentFromDouble > 500);
}

TEST_CASE("the quick conversions to and from 16 bits agree with the general one around every value") {
  for (auto [format, name] : {std::pair{halfFormat, "f16"}, std::pair{bfloatFormat, "bf16"}}) {
    Operation narrow = instruction((std::string("cvt.rn.") + name + ".f32").c_str());
    Operation widen = instruction((std::string("cvt.f32.") + name).c_str());
    int wrong = 0;
    for (uint32_t bits = 0; bits < format.infinity(); bits++) {
      wrong += static_cast<int>(runOnOneValue(widen, bits) != floatFormat.encode(format.decode(bits)));
      auto tie = static_cast<float>(-(format.decode(bits) + format.decode(bits + 1)) / 2);
      for (float value : {tie, std::nextafter(tie, 0.0F), std::nextafter(tie, -INFINITY)}) {
        wrong += static_cast<int>(runOnOneValue(narrow, value) != format.encode(value));
      }
    }
    CHECK(wrong == 0);
  }
}

TEST_CASE("a narrow result is extended to 32 bits by its own signedness") {
  CHECK(runOnOneValue(instruction("add.s16"), 0x7fffU, 1U) == 0xffff8000);
  CHECK(runOnOneValue(instruction("add.u16"), 0xffffU, 0x8001U) == 0x8000);
  CHECK(runOnOneValue(instruction("cvt.s8.s32"), 0x180U) == 0xffffff80);
  CHECK(runOnOneValue(instruction("cvt.rzi.s8.f32"), -1000.0F) == 0xffffff80);
  CHECK(runOnOneValue(instruction("mov.pred"), ~0U) == 1);
}

TEST_CASE("an opcode with anything unknown in it is not found") {
  for (const char* opcode : {"", ".", "add", "add.cc.u32", "add.sat.u32", "add.ftz.f64", "mul.s32", "frobnicate.f32",
                             "cvt.rn.e4m3x2.f32", "mma.sync.aligned.m8n8k4.row.col.f32.f16.f16.f32"}) {
    CHECK_MESSAGE(!findInstruction(opcode), opcode);
  }
  for (const char* name : {"", "__nv_", "sinf", "__nv_sinff", "__nv_fadd_rx"})
    CHECK_MESSAGE(!findLibraryFunction(name), name);
}

TEST_CASE("work is charged to the unit that does it") {
  auto costs = [](const std::optional<Operation>& operation, Unit unit, int flops) {
    return operation && operation->unit == unit && operation->flopsPerLane == flops;
  };
  CHECK(costs(findInstruction("add.s32"), Unit::none, 0));
  CHECK(costs(findInstruction("fma.rn.f32"), Unit::fp32, 2));
  CHECK(costs(findInstruction("mul.f64"), Unit::fp64, 1));
  CHECK(costs(findInstruction("fma.rn.f16x2"), Unit::fp16, 4));
  CHECK(costs(findLibraryFunction("__nv_fast_sinf"), Unit::sfu, 1));
  CHECK(
      costs(findInstruction("mma.sync.aligned.m16n8k16.row.col.f32.f16.f16.f32"), Unit::tensor, 2 * 16 * 8 * 16 / 32));
}

}  // namespace
}  // namespace gpulab::sim
