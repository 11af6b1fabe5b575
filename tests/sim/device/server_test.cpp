#include <filesystem>

#include "base/system/wire.h"
#include "sim/fuzz/targets.h"
#include "sim/machine/ptx_device.h"
#include "support/checks.h"

using namespace gpulab;
using namespace gpulab::sim;

namespace {

std::string firstFindingOf(const std::string& session) {
  const report::SimReport report = serveAsProgram(session);
  return report.findings().empty() ? "" : report.findings()[0].message.text();
}

}  // namespace

TEST_SUITE("device") {
  TEST_CASE("the sample sessions are understood") {
    for (const std::string& session : sampleSessions())
      CHECK(firstFindingOf(session).find("cannot read") == std::string::npos);
    CHECK(serveAsProgram(sampleSessions().at(0)).launches().size() == 2);
  }

  TEST_CASE("a request that is cut short, out of turn or beyond a limit ends the program with a finding") {
    std::string cutShort = asProgramBytes({operation::Allocate{}});
    cutShort.pop_back();
    CHECK_CONTAINS(firstFindingOf(cutShort), "it ends too early");
    CHECK_CONTAINS(firstFindingOf(asProgramBytes({remote::Answer{}})), "out of turn");

    Phrase nested = "text";
    for (int level = 0; level < WireReader::deepestNesting; ++level) nested = phraseOf("{}", {nested});
    CHECK_CONTAINS(firstFindingOf(asProgramBytes({operation::Report{FindingKind::leak, nested, {}, {}}})),
                   "nests too deeply");
  }

  TEST_CASE("the inputs that are kept for the fuzzer do not crash the device") {
    const Path inputs = SIM_TESTS_FOLDER "/fuzz/inputs";
    for (const auto& file : std::filesystem::directory_iterator(inputs / "ptx"))
      CHECK_NOTHROW(runAsPtx(readFile(file)));
    for (const auto& file : std::filesystem::directory_iterator(inputs / "requests"))
      CHECK_NOTHROW(serveAsProgram(readFile(file)));
  }
}
