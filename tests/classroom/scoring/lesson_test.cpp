#include "classroom/scoring/lesson.h"

#include "support/checks.h"

using namespace gpulab::classroom;
using gpulab::harness::Figure;

namespace {

Cases caseWith(const std::vector<Figure>& figures, Verdict verdict = Verdict::passed) {
  gpulab::harness::CaseResult result{.verdict = verdict};
  result.calls.emplace_back().figures = figures;
  return {result};
}

Figure atomics(double value) { return {"atomics", value, 2, true}; }
Figure reuse(double value) { return {"reuse", value, 8, false}; }

const Cases solution = caseWith({atomics(1), reuse(16)});

double shareOf(const std::vector<Figure>& figures, const Cases& starter) {
  return lessonProgress({}, caseWith(figures), starter, solution).share;
}

}  // namespace

TEST_CASE("progress runs from the starter's figure to the limit, with no jump at either end") {
  const Cases starter = caseWith({atomics(10), reuse(8)});
  CHECK(shareOf({atomics(20), reuse(8)}, starter) == 0);
  CHECK(shareOf({atomics(10), reuse(8)}, starter) == 0);
  CHECK(shareOf({atomics(9.92), reuse(8)}, starter) == doctest::Approx(0.01));
  CHECK(shareOf({atomics(2.08), reuse(8)}, starter) == doctest::Approx(0.99));
  CHECK(shareOf({atomics(0), reuse(8)}, starter) == 1);
}

TEST_CASE("breaking a limit that the starter keeps costs its ratio") {
  CHECK(shareOf({atomics(6), reuse(4)}, caseWith({atomics(10), reuse(8)})) == 0.25);
}

TEST_CASE("where the starter has no figure, the share is the ratio of limit to figure") {
  const Cases starter = caseWith({atomics(0)}, Verdict::wrongOutput);
  CHECK(shareOf({atomics(8), reuse(8)}, starter) == 0.25);
  CHECK(shareOf({atomics(2), reuse(6)}, starter) == 0.75);
  CHECK(!lessonProgress({}, solution, starter, solution).startsFromStarter);
}

TEST_CASE("figures count only in calls whose results are right") {
  const Cases wrong = caseWith({atomics(0), reuse(99)}, Verdict::wrongOutput);
  CHECK(lessonProgress({}, wrong, wrong, solution).share == 0);
  Cases wrongLater = wrong;
  wrongLater[0].calls.emplace_back();
  CHECK(lessonProgress({}, wrongLater, wrong, solution).share == 1);
}
