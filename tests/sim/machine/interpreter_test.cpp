#include "sim/machine/ptx_device.h"
#include "support/checks.h"

namespace {

std::vector<FindingKind> findingsOf(const std::string& body, std::uint32_t threads = 32, std::uint32_t blocks = 1) {
  PtxDevice device;
  REQUIRE(device.run(kernelWith(body), threads, blocks));
  const gpulab::report::SimReport report = device.report();
  std::vector<FindingKind> kinds;
  for (const auto& finding : report.findings()) kinds.push_back(finding.kind);
  return kinds;
}

}  // namespace

TEST_SUITE("machine") {
  TEST_CASE_FIXTURE(PtxDevice, "lanes that take different paths meet again") {
    REQUIRE(run(kernelWith(R"(
        and.b32 %r0, %tid0, 1;  setp.eq.u32 %p0, %r0, 0;
        @%p0 bra even;  mov.u32 %r1, 100;  bra both;
        even: mov.u32 %r1, 200;
        both: activemask.b32 %r2;  popc.b32 %r2, %r2;  add.u32 %r1, %r1, %r2;  st.global.u32 [%own], %r1;)")));
    CHECK(word(0) == 232);
    CHECK(word(31) == 132);
    CHECK(word(32) == 32);
    CHECK(report().counter("divergent_branches") == 1);
  }

  TEST_CASE_FIXTURE(PtxDevice, "a barrier lets one warp read what another wrote") {
    REQUIRE(run(kernelWith(R"(
        .shared .align 4 .b8 tile[256];
        mov.u32 %r0, tile;  mad.lo.u32 %r1, %tid0, 4, %r0;  st.shared.u32 [%r1], %tid0;
        bar.sync 0;
        xor.b32 %r2, %tid0, 63;  mad.lo.u32 %r1, %r2, 4, %r0;  ld.shared.u32 %r3, [%r1];  st.global.u32 [%own], %r3;)"),
                64));
    CHECK(word(0) == 63);
    CHECK(word(63) == 0);
    CHECK(report().findings().empty());
  }

  TEST_CASE_FIXTURE(PtxDevice, "atomics of all blocks add up, and a shuffle reads another lane") {
    REQUIRE(run(kernelWith("shfl.sync.bfly.b32 %r0, %tid0, 1, 31, -1;  red.global.add.u32 [%own], %r0;"), 32, 10));
    CHECK(word(0) == 0 + 10 * 1);
    CHECK(word(7) == 7 + 10 * 6);
  }

  TEST_CASE_FIXTURE(PtxDevice, "a warp's request is counted in sectors") {
    REQUIRE(
        run(kernelWith("mad.wide.u32 %rd0, %tid0, 28, %own;  ld.global.u32 %r0, [%rd0];  st.global.u32 [%rd0], %r0;")));
    CHECK(report().counter("global_load_requests") == 1);
    CHECK(report().counter("global_load_sectors") == 32);
  }

  TEST_CASE("each checker finds its own fault, and no other") {
    using Kinds = std::vector<FindingKind>;
    CHECK(findingsOf("st.global.u32 [%own], 1;", 32, 1).empty());
    CHECK(findingsOf("mov.u32 %r0, %ctaid.x;  st.global.u32 [%own], %r0;", 32, 2) == Kinds{FindingKind::race});
    CHECK(findingsOf("st.global.u32 [%own+1024], 1;") == Kinds{FindingKind::outOfBounds});
    CHECK(findingsOf("ld.global.u32 %r0, [%own+2];") == Kinds{FindingKind::misaligned});
    CHECK(findingsOf("again: bra again;") == Kinds{FindingKind::hang});
    CHECK(findingsOf("no.such.instruction %r0;") == Kinds{FindingKind::unsupported});
  }
}
