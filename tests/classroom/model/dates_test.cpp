#include "classroom/class_files.h"
#include "classroom/model/lateness.h"

using namespace gpulab;
using namespace gpulab::classroom;

namespace {

std::string inUtc(const std::string& text, const std::string& zone = "utc", DateOrder order = DateOrder::unknown) {
  DateContext context{TimeZone::named(zone), order, parseTime("2026-10-12 12:00Z", {}).time};
  TimeRange range = possibleTimes(text, context, TimeOf::deadline);
  return range.isExact() ? TimeZone().show(range.latest).substr(0, 16) : range.doubt;
}

const char* const dailyPolicy =
    "deadline = \"2027-03-13 23:59\"\ntime_zone = \"America/New_York\"\n"
    "[late]\npercent = 5\npercent_per_day = 10\ngrace_minutes = 10\nzero_after_days = 3\n[extensions]\nann = 2\n";

}  // namespace

TEST_CASE("a time is read in its zone") {
  CHECK(inUtc("2027-03-13 23:59", "America/New_York") == "2027-03-14 04:59");
  CHECK(inUtc("2027-03-14 23:59", "America/New_York") == "2027-03-15 03:59");
  CHECK(inUtc("2027-03-14", "America/New_York") == "2027-03-15 03:59");
  CHECK(inUtc("2027-03-14T23:59:00+08:00", "America/New_York") == "2027-03-14 15:59");
  CHECK(inUtc("2027/3/14 9:05", "UTC+5:30") == "2027-03-14 03:35");
  CHECK(inUtc("2027年03月1日 星期一 10:15", "asia/shanghai") == "2027-03-01 02:15");
  CHECK(inUtc("2027/03/01 9:00:00 PM GMT+8") == "2027-03-01 13:00");
  CHECK(inUtc("Monday, 1 March 2027, 12:15 AM") == "2027-03-01 00:15");
  CHECK(inUtc("March 1, 2027 12:15 pm") == "2027-03-01 12:15");
}

TEST_CASE("a time is read as Moodle's language packs and spreadsheets write it") {
  for (const std::string text : {"Thursday, 15 October 2026, 9:05 PM",
                                 "Donnerstag, 15. Oktober 2026, 21:05",
                                 "jeudi 15 octobre 2026, 21:05",
                                 "jueves, 15 de octubre de 2026, 21:05",
                                 "quinta-feira, 15 out. 2026, 21:05",
                                 "quinta-feira, 15 de outubro de 2026 às 21:05",
                                 "giovedì, 15 ottobre 2026, 21:05",
                                 "donderdag, 15 oktober 2026, 21:05",
                                 "dijous, 15 d’octubre 2026, 21:05",
                                 "четверг, 15 октября 2026, 21:05",
                                 "четвер 15 жовтня 2026 21:05 PM",
                                 "czwartek, 15 października 2026, 21:05",
                                 "ketvirtadienis, 2026 spalio 15, 21:05",
                                 "2026. október 15., csütörtök, 21:05",
                                 "torstaina, 15. lokakuuta 2026, 21.05",
                                 "Πέμπτη, 15 Οκτωβρίου 2026, 9:05 μμ",
                                 "Perşembe, 15 Ekim 2026, 9:05 ÖS",
                                 "الخميس، 15 أكتوبر 2026، 9:05 م",
                                 "2026年 10月 15日(木曜日) 21:05",
                                 "2026년 10월 15일, 목요일, 오후 9:05",
                                 "2026/10/15 下午9:05",
                                 "2026年10月15日 21时05分",
                                 "10/15/2026 9:05\u202FPM",
                                 "10/15/26 21:05",
                                 "15/10/2026 9:05 p. m.",
                                 "15.10.2026 21:05:00",
                                 "15-Oct-26 21:05",
                                 "15/10/2026 21h05",
                                 "21:05 15/10/2026",
                                 "Thu Oct 15 21:05:00 2026",
                                 "20261015 21:05",
                                 "46310.87847",
                                 "46310,87847"}) {
    CHECK_MESSAGE(inUtc(text) == "2026-10-15 21:05", text);
  }
  CHECK(inUtc("Oct 15, 2026 9 PM") == "2026-10-15 21:00");
}

TEST_CASE("a date that could mean another is not guessed") {
  CHECK_CONTAINS(inUtc("10/11/2026 9:00"), "date_order");
  CHECK(inUtc("10/11/2026 9:00", "utc", DateOrder::dayFirst) == "2026-11-10 09:00");
  CHECK(inUtc("10/11/2026 9:00", "utc", DateOrder::monthFirst) == "2026-10-11 09:00");
  CHECK(inUtc("10/10/2026 9:00") == "2026-10-10 09:00");
  for (const char* text : {"26/10/15 9:00", "15 Smarch 2026, 9:00", "15 October 2569, 9:00", "Oct 15 9:00", "12345"})
    CHECK_CONTAINS(inUtc(text), "not a date");
  CHECK_CONTAINS(inUtc("15 October 2026, 9:00 in the evening"), "not a time zone");

  CHECK(orderOfDates({"10/11/2026 9:00", "10/15/2026 23:00", ""}, DateOrder::unknown) == DateOrder::monthFirst);
  CHECK(orderOfDates({"10/11/2026 15:30", "2026-10-15"}, DateOrder::unknown) == DateOrder::unknown);
  CHECK(orderOfDates({"15/10/2026", "10/15/2026"}, DateOrder::unknown) == DateOrder::unknown);
  CHECK(orderOfDates({"15/10/2026"}, DateOrder::monthFirst) == DateOrder::unknown);
}

TEST_CASE("late days follow the clock on the wall") {
  Desk desk;
  Assignment week = weekWith(dailyPolicy);
  auto penaltyAt = [&](const char* time, const std::optional<TimeRange>& own = {}) {
    return latenessOf(week, {possibleTimes(time, {week.timeZone}, TimeOf::submission), LateMark::none, own})
        .penaltyPercent.value_or(-1);
  };
  CHECK(penaltyAt("2027-03-14 00:09:59") == 0);
  CHECK(penaltyAt("2027-03-14 00:10:00") == 15);
  CHECK(penaltyAt("2027-03-15 00:09") == 15);
  CHECK(penaltyAt("2027-03-15 00:30") == 25);  // Not yet 24 hours, as that day had 23.
  CHECK(penaltyAt("2027-03-16 23:00") == 35);
  CHECK(penaltyAt("2027-03-17 01:00") == 100);
  CHECK(week.timeZone.show(week.extensions.at(0).deadline) == "2027-03-15 23:59 -04:00");
  CHECK(penaltyAt("2027-03-15 23:00", TimeRange::exactly(week.extensions[0].deadline)) == 0);

  // An inexact time still gives a penalty, if every time that it may mean has the same penalty.
  CHECK(penaltyAt("2027-03-13") == 0);
  CHECK(penaltyAt("2027-03-14") == -1);
  CHECK(penaltyAt("01/02/2027 10:00") == 0);
  CHECK(penaltyAt("03/04/2027 10:00") == -1);
  CHECK(penaltyAt("soon after 5") == -1);
}

TEST_CASE("a mark of LATE gives a penalty only if the days do not matter") {
  Desk desk;
  auto latenessUnder = [](const std::string& policy, bool isExtended = false) {
    Assignment week = weekWith("deadline = \"2027-03-13 23:59Z\"\n[late]\n" + policy);
    return latenessOf(week,
                      {.mark = LateMark::late,
                       .ownDeadline = isExtended ? std::optional(TimeRange::exactly(*week.deadline)) : std::nullopt});
  };
  CHECK(latenessUnder("percent = 20").penaltyPercent == 20);
  CHECK(!latenessUnder("percent = 20").days);
  CHECK(latenessUnder("zero_after_days = 0").penaltyPercent == 100);
  CHECK(latenessUnder("", true).penaltyPercent == 0);
  for (const char* policy : {"percent_per_day = 10", "zero_after_days = 2", "percent = 20\ngrace_minutes = 5"}) {
    CHECK(!latenessUnder(policy).penaltyPercent);
    CHECK_CONTAINS(latenessUnder(policy).doubt, "marked late, with no time");
  }
  CHECK(!latenessUnder("percent = 20", true).penaltyPercent);
}
