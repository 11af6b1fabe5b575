#include "ptx/parse/syntax.h"
#include "sim/machine/ptx_device.h"
#include "support/checks.h"

using namespace gpulab::sim;

namespace {

std::string refusalOf(const std::string& ptx) try {
  parseModule(ptx);
  return "(it was read)";
} catch (const UnsupportedPtx& problem) {
  return problem.feature.text();
}

}  // namespace

TEST_SUITE("ptx") {
  TEST_CASE("a variable's size and initial value are read") {
    const ParsedModule module =
        parseModule(".visible .const .align 8 .u16 table[2][3] = {{1, 0x102}, {-1}}; // A comment.");
    const ParsedVariable& table = module.variables.at(0);
    CHECK(table.name == "table");
    CHECK(table.space == Space::constant);
    CHECK(table.bytes == 12);
    CHECK(table.alignment == 8);
    CHECK(table.initial ==
          std::vector{std::byte{1}, std::byte{0}, std::byte{2}, std::byte{1}, std::byte{0xff}, std::byte{0xff}});
  }

  TEST_CASE("an inner block's register hides an outer one, and a branch finds a later label") {
    const ParsedModule module =
        parseModule(".func f() { .reg .b32 a; { .reg .b64 a; mov.b64 a, 0f3F800000; } bra end; mov.b32 a, 1; end: }");
    const std::vector<Statement>& statements = module.functions.at(0).statements;
    REQUIRE(statements.size() == 3);
    CHECK(statements[0].operands[0].index == 1);
    CHECK(statements[0].operands[1].bits == 0x3F800000);
    CHECK(statements[1].operands[0].kind == ParsedOperand::Kind::label);
    CHECK(statements[1].operands[0].index == 3);
    CHECK(statements[2].operands[0].index == 0);
  }

  TEST_CASE("PTX beyond a limit is refused with the limit's name") {
    CHECK_CONTAINS(refusalOf(".func f() {" + std::string(100, '{')), "64 nested blocks");
    CHECK_CONTAINS(refusalOf(".func f() { .reg .b32 %r<4000000000>; }"), "registers in a function");
    CHECK_CONTAINS(refusalOf(".func f() { .local .b8 a[20000000]; }"), "bytes of local variables");
    CHECK_CONTAINS(refusalOf(".global .b64 a[4294967296][4294967296];"), "bytes in a variable");
    CHECK_CONTAINS(refusalOf(".func f() { mov.b32"), "ends in the middle");
  }

  TEST_CASE("PTX that no compiler would write never reaches beyond the simulator's own data") {
    for (const char* body :
         {"ld.param.u64 %rd0, [buffer+-8];  st.global.u64 [%own], %rd0;",
          ".local .b8 a[8];  st.local.u32 [a+9223372036854775807], 1;",
          "@%rd0 bra on;  on: mov.b64 %rd0, -1;  @%rd0 bra off;  off:", ".global .b32 notCode;  call notCode;",
          "atom.add.f16 %r0, [%own], 1;", "cp.async.ca.shared.global [%r0], [nowhere], 4;"}) {
      CAPTURE(body);
      CHECK(PtxDevice().run(kernelWith(body)));
    }
  }

  TEST_CASE_FIXTURE(PtxDevice, "a statement that cannot be read matters only if it runs") {
    const std::string nested = "mov.b32 %r0, " + std::string(100'000, '{') + ";";
    REQUIRE(run(kernelWith("setp.eq.u32 %p0, %tid0, 99;  @%p0 " + nested + "  st.global.u32 [%own], 7;")));
    CHECK(word(0) == 7);
    CHECK(report().findings().empty());
  }
}
