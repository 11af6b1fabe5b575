#include "base/text/words.h"
#include "classroom/class_files.h"

using namespace gpulab;
using namespace gpulab::classroom;

TEST_CASE("a title and labs make an assignment") {
  Desk desk;
  Assignment week = weekWith();
  CHECK(week.title == "Week 3");
  CHECK(week.labs.at(1).lab.name == "transpose");
  CHECK(week.points() == week.labs[0].lab.points + week.labs[1].lab.points);
  CHECK(week.backend == "sim");
  CHECK(!week.deadline);
  CHECK(weekWith("points = 100").points() == doctest::Approx(100));
  CHECK(weekWith("[points]\ntranspose = 2.5").labs[1].points == 2.5);
  CHECK(weekWith("[weights]\ncorrect = 0.7\nclean = 0.3").weights.limits == 0);
}

TEST_CASE("an assignment reads the same in any encoding and letter case") {
  Desk desk;
  std::string text = "Title =\u00A0\"第三周\"\r\rLABS = [\"Vector-Add\"]\r\nLanguage = \"zh-CN\"\r\nWarp-Size = 64\r\n";
  for (const Encoding& encoding : {Encoding{"UTF-8", "\uFEFF"}, {"UTF-16LE", "\xff\xfe"}, {"UTF-16BE"}, {"GB18030"}}) {
    Desk::write("week.toml", encodeText(text, encoding));
    Assignment week = loadAssignment("week.toml");
    CHECK(week.title == "第三周");
    CHECK(week.labs.at(0).lab.name == "vector-add");
    CHECK(week.language == "zh");
    CHECK(week.warpSize == 64);
  }
}

TEST_CASE("a slip in an assignment is named, with its line") {
  Desk desk;
  const std::pair<const char*, const char*> slips[] = {
      {"dedline = 3", "week.toml:3: `dedline` means nothing here"},
      {"TITLE = \"again\"", "comes twice"},
      {"format = 2", "format 1 only"},
      {"points = 2,5", "with a point"},
      {"language = “zh”", "plain quotes"},
      {"backend = sim", "in quotes"},
      {"backend = \"metal\"", "one of cuda, hip, sim"},
      {"warp_size = 48", "one of 32, 64"},
      {"seed = 1.5", "whole number"},
      {"[points]\nhello = 3", "`hello` means nothing here"},
      {"[weights]\nclean = 1", "`correct` needs a weight"},
      {"[late]\npercent = 110", "at most 100"},
      {"deadline = \"2027-03-14 23:59\"", "has no time zone"},
      {"time_zone = \"CST\"", "not a time zone"},
      {"time_zone = \"EST\"", "not a time zone"},
      {"deadline = \"03/04/2027 23:59 +01:00\"", "day or the month first"},
      {"deadline = \"2027-02-30 10:00Z\"", "not a date"},
      {"deadline = \"2027-03-14 02:30 America/New_York\"", "clocks of America/New_York change"},
      {"deadline = \"2027-11-07 01:30 America/New_York\"", "clocks of America/New_York change"},
      {"date_order = \"dmy\"", "one of day-first, month-first"},
      {"[questions]\n1 = 5", "needs a letter"},
      {"[questions]\nTotal = 5", "another name"},
      {"[questions]\nq1 = { text = \"Why?\" }", "`points` is missing"},
      {"[extensions]\nann = 2", "needs a `deadline`"},
      {"deadline = 2027-03-14T23:59:00Z\n[extensions]\nann = 2027-03-01", "ends before the deadline"}};
  for (const auto& slip : slips) CHECK_CONTAINS(errorOf([&] { weekWith(slip.first); }), slip.second);
}

TEST_CASE("the secret seed is drawn once, and only its owner can read it") {
  using std::filesystem::perms;
  Desk desk;
  std::uint64_t seed = secretSeed(weekWith(), ".");
  CHECK(secretSeed(weekWith("points = 7"), ".") == seed);
  CHECK(std::filesystem::status("week.seed").permissions() == (perms::owner_read | perms::owner_write));
  std::filesystem::remove("week.seed");
  CHECK(secretSeed(weekWith("seed = 42"), ".") == 42);
  CHECK(!std::filesystem::exists("week.seed"));
  CHECK(secretSeed(weekWith(), ".") != seed);
}
