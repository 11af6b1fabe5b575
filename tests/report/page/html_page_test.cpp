#include "report/page/html_page.h"

#include "report/page/timeline.h"
#include "report/page/warp_pictures.h"
#include "report/sample_report.h"
#include "report/support.h"

using namespace gpulab;
using namespace gpulab::report;

TEST_CASE("strings are escaped, and markup is not escaped twice") {
  CHECK(html("<p title='{}'>{}</p>", "'\"", html("<b>{}</b>", "<&>")).markup() ==
        "<p title='&#39;&quot;'><b>&lt;&amp;&gt;</b></p>");
  CHECK(prose("a `b<c` d`").markup() == "a <code>b&lt;c</code> d`");
  CHECK(highlighted("\"<\\").markup() == "<span class='literal'>&quot;&lt;\\</span>");
  CHECK(highlighted("/*").markup() == "<span class='comment'>/*</span>");
}

TEST_CASE("the sector picture has a box for each sector") {
  const auto sectors = [](const Access& access) { return occurrences(accessPicture(access).svg.markup(), "'unused'"); };
  CHECK(sectors(sample::accessOf(false, 4, 4, 4, [](int lane) { return 4 * lane; })) == 4);
  CHECK(sectors(sample::accessOf(false, 4, 5, 4, [](int lane) { return 4 * lane + 4; })) == 5);
  CHECK(sectors(sample::accessOf(false, 4, 1, 1, [](int) { return 64; })) == 1);
  CHECK(sectors(sample::accessOf(
            false, 16, 32, 32, [](int lane) { return 16 * lane; }, 64)) == 32);
}

TEST_CASE("the bank picture marks the words that wait") {
  const auto waiting = [](const Access& access) {
    return occurrences(accessPicture(access).svg.markup(), "word conflict");
  };
  CHECK(waiting(sample::accessOf(true, 4, 32, 1, [](int lane) { return 128 * lane; })) == 31);
  CHECK(waiting(sample::accessOf(true, 4, 2, 1, [](int lane) { return 8 * lane; })) == 16);
  CHECK(waiting(sample::accessOf(true, 4, 1, 1, [](int lane) { return 132 * lane; })) == 0);
  CHECK(waiting(sample::accessOf(true, 4, 1, 1, [](int) { return 0; })) == 0);
  CHECK(waiting(sample::accessOf(true, 16, 4, 4, [](int lane) { return 16 * lane; })) == 0);
}

TEST_CASE("the branch picture leaves inactive lanes off both paths") {
  CHECK(divergencePicture({"11110", "10001"}).title == "A branch sends 3 lanes one way and 1 the other");
}

TEST_CASE("the timeline needs times, and draws only the first operations") {
  Operation operation{1, "kernel", "k", 0, 0, 0, false, {}, "", 0};
  CHECK(timelineSection({operation}).empty());
  operation.endMilliseconds = 0.002;
  CHECK(has(timelineSection({operation}).markup(), "1 operation in an estimated 2.00 µs"));
  CHECK(has(timelineSection(std::vector<Operation>(3000, operation)).markup(), "of 3,000 in all"));
}

TEST_CASE("a page with nothing to show says whether the run failed") {
  SourceFiles sources;
  CHECK(has(htmlPage({}, sources, "a.cu"), ">no findings<"));
  const std::string failed = htmlPage({}, sources, "a.cu", "it did not compile");
  CHECK(has(failed, "it did not compile"));
  CHECK_FALSE(has(failed, ">no findings<"));
}
