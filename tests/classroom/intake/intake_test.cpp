#include "classroom/intake/intake.h"

#include <fmt/format.h>

#include <random>

#include "base/text/words.h"
#include "classroom/class_files.h"
#include "classroom/intake/owners.h"
#include "classroom/intake/unsure_answer.h"

using namespace gpulab;
using namespace gpulab::classroom;

namespace {

// Lists each student as "name/id/late: files", and then the files with no owner.
std::string ownersIn(const Path& source) {
  Unpacker unpacker("unpacked", {});
  Download download = readDownload(source, unpacker, {"vector-add", "transpose"});
  std::string text;
  for (const auto& [sender, uploads] : download.submissions) {
    text += sender.name + (sender.lmsId.empty() ? "" : '/' + sender.lmsId) +
            (sender.lateMark == LateMark::late ? "/late:" : ":");
    for (const Upload& upload : uploads) text += ' ' + upload.name + (upload.refusal.empty() ? "" : "!");
    text += "; ";
  }
  for (const Upload& stray : download.strays) text += '?' + stray.name + (stray.refusal.empty() ? "" : "!");
  return text;
}

std::string ownersInZip(const std::vector<Member>& members) {
  Desk::write("class.zip", zipOf(members));
  return ownersIn("class.zip");
}

// Runs the intake for one student, whose files are uploaded in this order.
Intake intakeOf(const std::vector<Member>& files, const IntakeLimits& limits = {}, bool numbered = false) {
  Assignment week = weekWith();
  std::vector<Upload> uploads;
  for (const Member& file : files) {
    Path stored = "upload-" + std::to_string(uploads.size());
    Desk::write(stored, file.bytes);
    uploads.push_back({.name = file.name, .stored = stored, .attachment = numbered ? uploads.size() : 0});
  }
  std::filesystem::remove_all("staged");
  Intake intake = takeIn(uploads, LabFinder(week), week, "staged", "scratch", limits);
  CHECK(!std::filesystem::exists("scratch"));
  return intake;
}

std::string anAnswer(const std::string& mark = "") { return addFile("solution.cu") + "int mark" + mark + ";\n"; }

}  // namespace

TEST_CASE("a Canvas download is sorted by user") {
  Desk desk;
  CHECK(ownersInZip({{"liwei_11_501_vector-add.cu"},
                     {"liwei_LATE_12_502_vector-add-1.cu"},
                     {"liwei_11_503_lab_3_final.zip"},
                     {"2023001_13_504_a.cu"},
                     {"de_la_cruz_14_text.html"},
                     {"LATE_anon_Ab3xZ_505_b.cu"}}) ==
        "2023001/13: a.cu; anon_Ab3xZ/anon_Ab3xZ/late: b.cu; de_la_cruz/14: text.html; "
        "liwei/11: vector-add.cu lab_3_final.zip; liwei/12/late: vector-add-1.cu; ");
  CHECK(ownersInZip({{"week 3/ann_1_2_a.cu"}, {"__MACOSX/week 3/._ann_1_2_a.cu"}}) == "ann/1: a.cu; ?__MACOSX");

  Desk::write("folder/submissions.zip", zipOf({{"ann_1_2_a.cu"}, {"bob_3_4_b.cu"}}));
  CHECK(ownersIn("folder") == "ann/1: a.cu; bob/3: b.cu; ");
}

TEST_CASE("a Moodle download is sorted by participant") {
  Desk desk;
  CHECK(ownersInZip({{"Li Wei_7_assignsubmission_file/a.cu"},
                     {"Li Wei_7_assignsubmission_onlinetext/onlinetext.html"},
                     {"Li Wei_8_assignsubmission_file_/sub/b.cu"},
                     {"张三_9_assignsubmission_file_c.cu"}}) ==
        "Li Wei/7: a.cu onlinetext.html; Li Wei/8: sub/b.cu; 张三/9: c.cu; ");
}

TEST_CASE("a plain folder is sorted by its folders and archives") {
  Desk desk;
  CHECK(
      ownersInZip(
          {{"ann/x/a.cu"}, {"bob.tar.gz"}, {"cy_transpose.cu"}, {"dee/"}, {"transpose.cu"}, {"eve_2026_10_v2.zip"}}) ==
      "ann: x/a.cu; bob: bob.tar.gz; cy: cy_transpose.cu; dee:; eve_2026_10_v2: eve_2026_10_v2.zip; ?transpose.cu");
  CHECK(ownersInZip({{"ann_transpose (1).cu"}, {"ann_transpose_V2.cu"}, {"transpose_bob.cu"}}) ==
        "ann: ann_transpose (1).cu ann_transpose_V2.cu; bob: transpose_bob.cu; ");
  CHECK(ownersInZip({{"week3/ann/a.cu"}, {"week3/bob/b.cu"}}) == "ann: a.cu; bob: b.cu; ");
  CHECK(ownersInZip({{"class/01_ann.cu"}, {"class/02_bob.cu"}}) == "01_ann: 01_ann.cu; 02_bob: 02_bob.cu; ");
  CHECK(ownersInZip({{"ann/a.cu"}, {"ann/b.cu"}}) == "ann: a.cu b.cu; ");
  CHECK(ownersInZip({{"class/ann/a.cu"}}) == "ann: a.cu; ");
  CHECK(ownersInZip({{"ann/week3/a.cu"}}) == "ann: week3/a.cu; ");
  CHECK(ownersInZip({{"ann/vector-add/a.cu"}, {"ann/transpose/b.cu"}}) == "ann: transpose/b.cu vector-add/a.cu; ");
  CHECK_CONTAINS(errorOf([] { ownersInZip({{"vector-add/vector-add.cu"}}); }), "no students' work");
  CHECK_CONTAINS(errorOf([] { ownersInZip({}); }), "no students' work");
}

TEST_CASE("names from Windows are read, in an archive and on the disk") {
  Desk desk;
  std::string name = encodeText("张三/作业誠\\a.cu", {"GB18030"});  // The second byte of 誠 is a backslash.
  Desk::write("class.tgz", tarballOf({{name}}));
  CHECK(ownersIn("class.tgz") == "张三: 作业誠/a.cu; ");
  CHECK(ownersInZip({{encodeText("张三/作业.cu", {"GB18030"})}}) == "张三: 作业.cu; ");
  Desk::write("folder" / Path(name), "");
  CHECK(ownersIn("folder") == "张三: 作业誠/a.cu; ");
}

TEST_CASE("a bad entry of a download costs nobody else") {
  Desk desk;
  CHECK(ownersInZip({{"ann/a.cu", "", "../bob/b.cu"},
                     {"bob/b.cu"},
                     {"../c.cu"},
                     {"cy/big.cu", std::string((1 << 20) + 1, ' ')}}) ==
        "ann: a.cu!; bob: b.cu; cy: big.cu!; ?../c.cu!");
  Desk::write("folder/bob/b.cu", "");
  std::filesystem::create_symlink("b.cu", "folder/bob/link.cu");
  std::filesystem::create_directory_symlink("bob", "folder/ann");
  CHECK(ownersIn("folder") == "ann: /!; bob: b.cu link.cu!; ");
  Desk::write("class.zip", "<html>Please log in</html>");
  CHECK_CONTAINS(errorOf([] { ownersIn("class.zip"); }), "Download it again");
}

TEST_CASE("the answers are found in a whole workspace, in nested archives") {
  Desk desk;
  std::string workspace = tarballOf({{"./labs/vector-add/vector-add.cu", anAnswer()},
                                     {"labs/vector-add/vector-add.cu.bak", anAnswer("1")},
                                     {"labs/vector-add/._vector-add.cu", "junk"},
                                     {"labs/old/vector-add.cu", anAnswer("2")},
                                     {"labs/transpose/transpose.cu", "// Ann\r\n" + transposeFile("starter.cu")},
                                     {"labs/reduction/reduction.cu", "void reduceSum() {}"},
                                     {"labs/.git/HEAD"},
                                     {"labs/.git/config"},
                                     {"labs/report.pdf"}});
  Intake intake = intakeOf({{"w.zip", zipOf({{"w.tgz", workspace}})}});
  CHECK(intake.answers[0].upload == "w.zip/w.tgz/labs/vector-add/vector-add.cu");
  CHECK(gpulab::readFile("staged/vector-add/vector-add.cu") == anAnswer());
  CHECK(intake.answers[1].isStarter);
  CHECK(intake.answers[0].doubt + intake.answers[1].doubt == "");
  CHECK(intake.files.size() == 8);
}

TEST_CASE("a renamed file is known by its name's look or by its function") {
  Desk desk;
  for (const char* name :
       {"Vector_Add (1).CU", "ann-vectoradd.cu.txt", "vector-add/mine.hip", "作业一.cu", "hello_world/main.cpp"}) {
    CHECK(intakeOf({{name, anAnswer()}}).answers[0].upload == name);
  }
  CHECK(intakeOf({{"vector-add.cu", "does not compile"}}).answers[0].upload == "vector-add.cu");
  CHECK_CONTAINS(intakeOf({{"one.cu", "void add() {}"}}).answers[0].doubt, "one.cu could be it");
}

TEST_CASE("one file may answer two labs, and two files may have each other's names") {
  Desk desk;
  std::string turning = transposeFile("solution.cu");
  for (const char* name : {"week3.cu", "vector-add.cu"}) {
    Intake both = intakeOf({{name, anAnswer() + turning}});
    CHECK(both.answers[1].upload == name);
    CHECK(both.answers[0].doubt + both.answers[1].doubt == "");
    CHECK(both.files.at(0).use == "graded as vector-add, transpose");
  }
  Intake swapped = intakeOf({{"vector-add.cu", turning}, {"transpose.cu", anAnswer()}});
  CHECK(swapped.answers[0].upload == "transpose.cu");
  CHECK(swapped.answers[1].upload == "vector-add.cu");
  CHECK_CONTAINS(swapped.answers[0].doubt, "vector-add.cu differs");
  CHECK(intakeOf({{"bank-conflicts.cu", turning}}).answers[1].upload == "");
}

TEST_CASE("an answer in a file of another kind is pointed out") {
  Desk desk;
  for (const std::string name : {"transpose.txt", "Transpose", "ann_transpose.docx", "transpose.cu.1"}) {
    CHECK_CONTAINS(intakeOf({{"vector-add.cu", anAnswer()}, {name}}).answers[1].doubt, name + " could be it");
  }
  CHECK(intakeOf({{"transpose/README.md"}}).answers[1].doubt == "");
  CHECK(intakeOf({{"transpose.cu", transposeFile("starter.cu")}, {"transpose.png"}}).answers[1].doubt == "");
}

TEST_CASE("of repeated uploads the last is graded, and a guess is told") {
  Desk desk;
  Answer canvas = intakeOf({{"vector-add-1.cu", anAnswer("1")}, {"vector-add.cu", anAnswer("2")}}, {}, true).answers[0];
  CHECK(canvas.upload == "vector-add.cu");
  CHECK(canvas.doubt == "");
  Answer two = intakeOf({{"add_fast.cu", anAnswer("1")}, {"add_slow.cu", anAnswer("2")}}, {}, true).answers[0];
  CHECK(two.alternatives.size() == 1);
  Answer guessed = intakeOf({{"vector-add (2).cu", anAnswer("2")}, {"vector-add.cu", anAnswer()}}).answers[0];
  CHECK(guessed.upload == "vector-add (2).cu");
  CHECK_CONTAINS(guessed.doubt, "vector-add.cu differs");
  CHECK(intakeOf({{"a/vector-add.cu", anAnswer()}, {"b/vector-add.cu", anAnswer()}}).answers[0].doubt == "");
  CHECK(intakeOf({{"vector-add.cu", addFile("starter.cu")}, {"mine.cu", anAnswer()}}).answers[0].upload == "mine.cu");
}

TEST_CASE("from the eighth upload on, Canvas puts a UUID on a name") {
  Desk desk;
  const std::string uuid = "-0c9d1e52-3b7a-4f61-8a20-5de4c7b91f03";
  Intake intake = intakeOf({{"vector-add" + uuid + ".cu", "#include \"my.util.h\"\n#include \"tile-16.h\"\n"},
                            {"my" + uuid + ".util.h", "int util;"},
                            {"tile-16-2.h", "int tile = 16;"},
                            {"tile-32.h", "int tile = 32;"}},
                           {}, true);
  CHECK(intake.answers[0].upload == "vector-add" + uuid + ".cu");
  CHECK(intake.answers[0].doubt == "");
  CHECK(gpulab::readFile("staged/vector-add/my.util.h") == "int util;");
  CHECK(gpulab::readFile("staged/vector-add/tile-16.h") == "int tile = 16;");

  intakeOf({{"vector-add.cu", "#include \"tile.h\"\n#include \"tile-2.h\"\n"},
            {"tile.h", "int any;"},
            {"tile-2.h", "int two;"}},
           {}, true);
  CHECK(gpulab::readFile("staged/vector-add/tile.h") == "int any;");
  CHECK(gpulab::readFile("staged/vector-add/tile-2.h") == "int two;");
}

TEST_CASE("a lab has points only if every file that may be meant earns the same") {
  Desk desk;
  Answer answer = intakeOf({{"a/vector-add.cu", anAnswer("1")}, {"b/vector-add.cu", anAnswer("2")}}).answers[0];
  CHECK(gpulab::readFile(answer.alternatives.at(0).folder / "vector-add.cu") == anAnswer("2"));
  CHECK(allowingForOtherFiles({.points = 7}, answer, {{.points = 7}}).points == 7);
  LabScore unsure = allowingForOtherFiles({.points = 7}, answer, {{.points = 3}});
  CHECK(!unsure.points);
  CHECK_CONTAINS(unsure.doubts.at(0), "a/vector-add.cu: 7, b/vector-add.cu: 3");

  for (const char* name : {"transpose.txt", "onlinetext.html"})
    CHECK(!allowingForOtherFiles({.points = 0}, intakeOf({{name}}).answers[1], {}).points);
  Intake withReport = intakeOf({{"vector-add.cu", anAnswer()}, {"report.pdf"}});
  CHECK(allowingForOtherFiles({.points = 0}, withReport.answers[1], {}).points == 0);
}

TEST_CASE("written work is copied for the teacher") {
  Desk desk;
  Intake intake = intakeOf({{"w.zip", zipOf({{"answers.md", encodeText("因为", {"GB18030"})},
                                             {"transpose/answers.md", "because"},
                                             {"transpose/README.md", "the handout"},
                                             {"my <report>.docx", zipOf({{"word/document.xml"}})},
                                             {"page.html", "<script>"}})}});
  CHECK(intake.writtenFiles ==
        std::vector<std::string>{"answers.md", "my_report.docx", "page.html.txt", "answers-2.md"});
  CHECK(gpulab::readFile("staged/answers.md") == "\uFEFF因为");
  CHECK(gpulab::readFile("staged/answers-2.md") == "because");
}

TEST_CASE("an archive that is cut off is refused, also if it is not compressed") {
  Desk desk;
  Desk::write("class/a/w.zip", zipOf({{"a.cu", "int a;"}}));
  Desk::write("class/b/b.cu", std::string(2000, 'b'));
  Desk::write("class/c/c.bin", std::string(2000, 'c'));
  REQUIRE(runProcess({.command = {"tar", "--sort=name", "-cf", "class.tar", "class"}}).succeeded());
  std::string tar = gpulab::readFile("class.tar");
  std::string zip =
      storedZipOf({{"a/w.zip", zipOf({{"a.cu", "int a;"}})}, {"b/b.cu", std::string(99, 'b')}, {"c/c.cu"}});
  Desk::write("whole.zip", zip);
  CHECK(ownersIn("whole.zip") == "a: w.zip; b: b.cu; c: c.cu; ");
  std::vector<std::string> cuts = {tar.substr(0, tar.find("bbbb") + 100), tar.substr(0, tar.find("cccc") + 100)};
  for (size_t size = 40; size < zip.size() - 1; size += 13) cuts.push_back(zip.substr(0, size));
  for (const std::string& cut : cuts) {
    Desk::write("cut", cut);
    CHECK_CONTAINS(errorOf([] { ownersIn("cut"); }), "damaged");
  }
}

TEST_CASE("a student's own headers come along, and their lab.h does not") {
  Desk desk;
  std::string includes = "#include \"../common/util.h\"\n#include \"../x/lab.h\"\n#include \"missing.h\"\n";
  intakeOf({{"vector-add/vector-add.cu", encodeText(includes, {"UTF-16LE", "\xff\xfe"})},
            {"common/util.h", "#include \"Deep.cuh\"\n"},
            {"other/util.h", "wrong"},
            {"deep-1.cuh", "#include \"util.h\"\n"},
            {"x/lab.h", "theirs"}});
  auto staged = [](const char* name) { return gpulab::readFile(Path("staged/vector-add") / name); };
  CHECK(staged("vector-add.cu") == "#include \"util.h\"\n#include \"lab.h\"\n#include \"missing.h\"\n");
  CHECK(staged("util.h") == "#include \"Deep.cuh\"\n");
  CHECK(staged("Deep.cuh") == "#include \"util.h\"\n");
  CHECK(!std::filesystem::exists("staged/vector-add/lab.h"));
}

TEST_CASE("an archive beyond a limit is refused, and its labs are left for a human") {
  Desk desk;
  const IntakeLimits limits{.sourceBytes = 4 << 10, .unpackedBytes = 64 << 10, .entries = 5, .depth = 2};
  Member good{"vector-add.cu", anAnswer()};
  std::string intact = zipOf({good});
  const std::pair<std::string, const char*> archives[] = {
      {zipOf({good, {"../escaped.cu"}}), "leads out of the archive"},
      {zipOf({good, {"a\\..\\..\\escaped.txt"}}), "leads out of the archive"},
      {tarballOf({good, {absolute(Path("escaped.cu"))}}), "leads out of the archive"},
      {tarballOf({good, {"transpose.cu", "", "week.toml"}}), "is a link"},
      {tarballOf({good, {std::string(1025, 'n')}}), "longer than 1024 bytes"},
      {tarballOf({good, {"zeros.bin", std::string(65 << 10, '\0')}}), "more than 64 KiB"},
      {zipOf({good, {"a"}, {"b"}, {"c"}, {"d"}, {"e"}}), "more than 5 files"},
      {zipOf({{"vector-add.cu", std::string(5 << 10, ' ')}}), "larger than 4 KiB"},
      {zipOf({{"b.zip", zipOf({{"c.zip", intact}})}}), "more than 2 deep"},
      {intact.substr(0, intact.size() / 2), "damaged"}};
  for (const auto& [bytes, reason] : archives) {
    Intake intake = intakeOf({{"a.zip", bytes}}, limits);
    CHECK_CONTAINS(intake.refusals.at(0), reason);
    CHECK(intake.answers[0].upload == "");
    CHECK(intake.answers[0].mayBeRefused);
  }
  CHECK(!std::filesystem::exists("escaped.cu"));

  Intake harmless = intakeOf({{"a.tgz", tarballOf({good, {"compile_commands.json", "", "build/x"}})}}, limits);
  CHECK(!harmless.answers[0].mayBeRefused);
  CHECK_CONTAINS(harmless.refusals.at(0), "is a link");
}

TEST_CASE("of too much source code the largest files are refused") {
  Desk desk;
  Member library{"library.h", std::string(8 << 10, ' ')};
  const IntakeLimits limits{.allSourceBytes = 8 << 10};
  Intake unused = intakeOf({{"vector-add.cu", anAnswer()}, library}, limits);
  CHECK_CONTAINS(unused.refusals.at(0), "library.h was refused");
  CHECK(!unused.answers[0].mayBeRefused);
  CHECK(intakeOf({{"vector-add.cu", "#include \"library.h\""}, library}, limits).answers[0].mayBeRefused);
}

TEST_CASE("a download beyond its limits stops the grading") {
  Desk desk;
  Desk::write("class.zip", zipOf({{"ann/a.cu", "12345"}, {"bob/b.cu", "12345"}}));
  CHECK_CONTAINS(errorOf([] { Unpacker("unpacked", {.downloadBytes = 9}).openDownload("class.zip"); }),
                 "more than 9 B");
  CHECK_CONTAINS(errorOf([] { Unpacker("unpacked", {.downloadEntries = 1}).openDownload("class.zip"); }),
                 "more than 1 files");
}

TEST_CASE("an archive with any byte changed is read or refused, and never lost") {
  Desk desk;
  std::mt19937 random(7);
  for (const std::string& intact :
       {zipOf({{"a/b.cu", "int b;"}, {"c.h", "int c;"}}), tarballOf({{"b.cu", "int b;"}})}) {
    for (int round = 0; round < 100; ++round) {
      std::string bytes = intact;
      bytes[random() % bytes.size()] = static_cast<char>(random());
      Desk::write("damaged", bytes);
      CHECK(!Unpacker("unpacked", {}).openArchives({{"a.zip", "damaged"}}).empty());
    }
  }
}
