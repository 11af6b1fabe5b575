#include "report/text/finding_text.h"

#include <fcntl.h>
#include <unistd.h>

#include "base/text/unicode.h"
#include "base/text/wording.h"
#include "report/sample_report.h"
#include "report/support.h"

using namespace gpulab;
using namespace gpulab::report;

namespace {

std::string quoting(std::string_view bytes, int line, int column = 0) {
  SourceFiles sources;
  sources.add("a.cu", bytes);
  return findingText({.kind = FindingKind::limit, .message = "m", .locations = {{"a.cu", line, column, "here"}}},
                     sources, {});
}

}  // namespace

TEST_CASE("a race shows both lines, its help and its count") {
  SourceFiles sources;
  sources.add("t.cu", sample::source);
  CHECK(findingText(sample::raceIn("t.cu", "transpose"), sources, {}) ==
        R"(error[race]: two threads use tile[1][0] with no barrier between them
  --> t.cu:7, in transpose, block (1, 1)
 7 |   tile[threadIdx.x][threadIdx.y] = in[row * n + column];  // 转置 </style><img src=x>
   |   thread (0, 1) writes it here
10 |     out[column * n + row] = 2.0f * tile[threadIdx.x][threadIdx.y];
   |     thread (1, 0) reads it here
help: call __syncthreads() between the write and the read
note: `tile` is 4,096 bytes of shared memory
note: happened 1,048,576 times; see `gpulab explain race`
)");
}

TEST_CASE("two accesses on one line quote it once") {
  SourceFiles sources;
  sources.add("a.cu", "*sum += x;\n");
  const std::string text = findingText(
      {.kind = FindingKind::race, .locations = {{"a.cu", 1, 1, "writes"}, {"a.cu", 1, 6, "reads"}}}, sources, {});
  CHECK(has(text, " 1 | *sum += x;\n   | writes\n   | reads\n"));
  CHECK_FALSE(has(text, "happened"));
}

TEST_CASE("lines read from the top down, under a heading that names the first location") {
  SourceFiles sources;
  sources.add("a.cu", "one;\ntwo;\n");
  CHECK(has(findingText({.locations = {{"a.cu", 2, 1, "reads"}, {"a.cu", 1, 1, "writes"}}}, sources, {}),
            "--> a.cu:2\n 1 | one;\n   | writes\n 2 | two;\n   | reads\n"));
}

TEST_CASE("without the source, every place is still named") {
  SourceFiles sources;
  const std::string text = findingText(sample::raceIn("gone.cu", "k"), sources, {});
  CHECK(has(text, "--> gone.cu:7"));
  CHECK(has(text, "::: gone.cu:10\n   | thread (1, 0) reads it here"));
  CHECK(quoting("one line\n", 9) == "error[limit]: m\n  --> a.cu:9\n   | here\n");
}

TEST_CASE("source files come in any shape") {
  CHECK(has(quoting("\tx;\n", 1), " 1 |     x;\n   |     here\n"));
  CHECK(has(quoting("a;\r\nb;\r\n", 2), " 2 | b;\n"));
  CHECK(has(quoting("\xEF\xBB\xBFx;", 1), " 1 | x;\n"));
  CHECK(has(quoting("x; // \xCF\xDF\xB3\xCC\n", 1), "x; // 线程\n"));
  CHECK(has(quoting("x; // f\xFCr\n", 1), "x; // f\uFFFDr\n"));
  CHECK(has(quoting("x; // \x1b[2J\xC2\x9B\n", 1), "x; // \uFFFD[2J\uFFFD\n"));
}

TEST_CASE("a very long line is cut around its column") {
  const std::string text = quoting(std::string(5000, 'a') + "culprit" + std::string(5000, 'b'), 1, 5001);
  CHECK(has(text, "| ...aaa"));
  CHECK(has(text, "aculpritb"));
  CHECK(has(text, "bbb...\n"));
  CHECK(text.size() < 220);
  CHECK(clipped("线程线程线程", 8) == "线程...");
}

TEST_CASE("no part of a finding can send control codes to the terminal") {
  const std::string code = "\x1b]0;x\a";
  SourceFiles sources;
  const Finding finding{FindingKind::race, Severity::error, code, {{code, 1, 1, code}}, code, {}, {}, code, {code}};
  CHECK(findingText(finding, sources, {}).find_first_of("\x1b\a") == std::string::npos);
}

TEST_CASE("a path is relative where that is shorter") {
  const std::filesystem::path before = std::filesystem::current_path();
  const ScratchFolder folder;
  std::filesystem::current_path(folder.path());
  CHECK(displayPath(std::filesystem::current_path() / "labs/./a.cu") == "labs/a.cu");
  CHECK(displayPath("/a.cu") == "/a.cu");
  std::filesystem::current_path(before);
}

TEST_CASE("only regular files in the allowed places are quoted") {
  const ScratchFolder inside, outside;
  const std::string secret = outside.append("solution.cu", "secret\n");
  std::filesystem::create_symlink(secret, inside.path() + "/link.cu");
  SourceFiles sources({std::filesystem::path(inside.path())});
  CHECK(sources.line(inside.append("a.cu", "mine\n"), 1) == "mine");
  CHECK_FALSE(sources.line(secret, 1));
  CHECK_FALSE(sources.line(inside.path() + "/link.cu", 1));
  CHECK(SourceFiles().line(secret, 1) == "secret");
  CHECK_FALSE(SourceFiles().line("/dev/zero", 1));
}

TEST_CASE("errors come first, and a flood is cut short") {
  std::vector<Finding> findings(30, {.kind = FindingKind::leak, .severity = Severity::warning});
  findings.push_back({.kind = FindingKind::race});
  SourceFiles sources;
  const std::string text = findingsText(findings, sources, {});
  CHECK(text.starts_with("error[race]"));
  CHECK(has(text, "and 11 more findings"));
  CHECK(findingsSummary(findings) == "1 error and 30 warnings");
}

TEST_CASE("colour needs a terminal, and no NO_COLOR") {
  const int controller = posix_openpt(O_RDWR | O_NOCTTY);
  REQUIRE(controller >= 0);
  std::FILE* terminal = fdopen(controller, "w");
  std::FILE* file = std::tmpfile();
  setenv("TERM", "xterm", 1);
  unsetenv("NO_COLOR");
  CHECK(Palette::of(terminal).error("x") == "\x1b[1;31mx\x1b[0m");
  CHECK(Palette::of(file).error("x") == "x");
  setenv("NO_COLOR", "1", 1);
  CHECK(Palette::of(terminal).error("x") == "x");
  std::fclose(terminal);
  std::fclose(file);
}

TEST_CASE("numbers and paragraphs read well") {
  CHECK(abbreviated(999999) == "1.00M");
  CHECK(abbreviated(32768) == "32.8k");
  CHECK(byteSize(1536) == "1.5 KiB");
  CHECK(percent(0.999) == "99%");
  CHECK(percent(0.001) == "<1%");
  CHECK(decimal(100) == "100");
  CHECK(wrapped("one two three", 7) == std::vector<std::string>{"one two", "three"});
  CHECK(wrapped("use `a + b` here", 8) == std::vector<std::string>{"use", "`a + b`", "here"});
  CHECK(wrapped("线程束，线程", 8) == std::vector<std::string>{"线程束，", "线程"});
}
