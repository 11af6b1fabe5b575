// The main of every lab's judge: runs its doctest cases, and prints the results as JSON.
#define DOCTEST_CONFIG_IMPLEMENT
#define DOCTEST_CONFIG_IMPLEMENTATION_IN_DLL
#include <doctest/doctest.h>

#include <fstream>
#include <iostream>
#include <sstream>

#include "base/language/language.h"
#include "harness/judge/session.h"
#include "harness/test/benchmark.h"
#include "harness/test/compare.h"

namespace gpulab::harness {
namespace {

constexpr const char* caseEndedText = "gpulab: the case has ended";

REGISTER_EXCEPTION_TRANSLATOR(const CaseEnded&) { return caseEndedText; }

class SessionReporter : public doctest::IReporter {
 public:
  explicit SessionReporter(const doctest::ContextOptions&) {}

  void test_case_start(const doctest::TestCaseData& test) override {
    Session::current().beginCase(test.m_name);
    Session::current().currentCase().isHidden = std::string_view(test.m_test_suite) == hiddenSuite;
  }
  void test_case_end(const doctest::CurrentTestCaseStats&) override { Session::current().endCase(); }

  // The student's code runs in another process, so any other exception is a fault of the test or the machine.
  void test_case_exception(const doctest::TestCaseException& exception) override {
    if (exception.error_string != caseEndedText) Session::current().results().fault = exception.error_string.c_str();
  }

  void log_assert(const doctest::AssertData& assertion) override {
    if (!assertion.m_failed) return;
    fail(phrase("expected {}, but found {}", assertion.m_expr, assertion.m_decomp.c_str()));
  }
  void log_message(const doctest::MessageData& message) override {
    if ((message.m_severity & doctest::assertType::is_warn) == 0)
      fail(Session::current().withLabsTranslations(message.m_string.c_str()));
  }

  void report_query(const doctest::QueryData&) override {}
  void test_run_start() override {}
  void test_run_end(const doctest::TestRunStats&) override {}
  void test_case_reenter(const doctest::TestCaseData&) override {}
  void subcase_start(const doctest::SubcaseSignature&) override {}
  void subcase_end() override {}
  void test_case_skipped(const doctest::TestCaseData&) override {}

  // Adds the context from INFO and CHECK_MESSAGE to the message.
  static void fail(const Phrase& message) {
    std::ostringstream text;
    for (int i = 0; i < get_num_active_contexts(); ++i) {
      get_active_contexts()[i]->stringify(&text);
      text << ": ";
    }
    Session::current().fail(Verdict::wrongOutput, text.str() + message);
  }
};

REGISTER_REPORTER("session", 0, SessionReporter);

void runCases(const char* filter, const std::string& suites) {
  doctest::Context context;
  context.addFilter("reporters", "session");
  context.addFilter(filter, suites.c_str());
  context.setOption("no-breaks", true);
  context.run();
}

Results judge(const Job& job) {
  addTranslations(job.translations);
  Session session(job);
  std::vector<CaseResult>& cases = session.results().cases;
  if (job.onlySimulatedBenchmarks) runCases("test-suite", simulatedBenchmarkSuite);
  if (!job.benchmark && !job.estimates()) {
    runCases("test-suite-exclude", fmt::format("{},{}", benchmarkSuite, simulatedBenchmarkSuite));
  } else if (cases.empty()) {
    session.stopsAfterOneCase = job.estimates();
    runCases("test-suite", benchmarkSuite);
  }
  if (job.estimates()) std::erase_if(cases, [](const CaseResult& result) { return result.verdict == Verdict::notRun; });
  return session.results();
}

}  // namespace

void failBecause(const Phrase& reason) {
  SessionReporter::fail(Session::current().withLabsTranslations(reason));
  throw CaseEnded{};
}

}  // namespace gpulab::harness

int main(int argumentCount, char** arguments) {
  using namespace gpulab::harness;
  if (argumentCount != 2) {
    std::cerr << gpulab::tr("This is a lab's judge, which `gpulab check` runs.\n");
    return 2;
  }
  try {
    std::ostringstream job;
    job << std::ifstream(arguments[1]).rdbuf();
    std::cout << toJsonText(judge(parseJob(job.str()))) << std::endl;
    return 0;
  } catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 2;
  }
}
