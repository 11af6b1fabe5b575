// The main of the test programs. A run in which nothing was checked fails, as when a filter matches no test.
#define DOCTEST_CONFIG_IMPLEMENT
#include <doctest/doctest.h>

#include <cstdio>

namespace {

bool checkedNothing = false;

struct AssertionCounter : doctest::IReporter {
  explicit AssertionCounter(const doctest::ContextOptions&) {}

  void test_run_end(const doctest::TestRunStats& statistics) override { checkedNothing = statistics.numAsserts == 0; }

  void report_query(const doctest::QueryData&) override {}
  void test_run_start() override {}
  void test_case_start(const doctest::TestCaseData&) override {}
  void test_case_reenter(const doctest::TestCaseData&) override {}
  void test_case_end(const doctest::CurrentTestCaseStats&) override {}
  void test_case_exception(const doctest::TestCaseException&) override {}
  void test_case_skipped(const doctest::TestCaseData&) override {}
  void subcase_start(const doctest::SubcaseSignature&) override {}
  void subcase_end() override {}
  void log_assert(const doctest::AssertData&) override {}
  void log_message(const doctest::MessageData&) override {}
};

REGISTER_LISTENER("assertion counter", 0, AssertionCounter);

}  // namespace

int main(int count, char** words) {
  const int status = doctest::Context(count, words).run();
  if (status != 0 || !checkedNothing) return status;
  std::fputs("Nothing was checked. Does the filter match any test?\n", stderr);
  return 1;
}
