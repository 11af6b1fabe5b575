#include "course/bench/bench_page.h"

#include "base/language/language.h"
#include "course/bench/bench_pictures.h"
#include "course/bench/bench_table.h"
#include "report/page/html_page.h"

namespace gpulab::course {
namespace {

using report::Html;
using report::html;

Html pictureSection(const std::string& heading, const std::string& howToRead, const Html& picture) {
  if (picture.empty()) return {};
  return html(
      "<section><h2>{}</h2><p class='lead'>{}</p><div class='card scroll'><figure>{}<p class='caption legend'>"
      "<span class='measured'>{}</span><span class='baseline'>{}</span></p></figure></div></section>\n",
      heading, howToRead, picture, tr("the file, at its first size"), tr("its baseline"));
}

Html tableSection(const BenchTable& table, const std::string& howToRead) {
  auto look = [&](std::size_t column) { return table.columns[column].isNumber ? "figure" : "words"; };
  Html headings, rows, remarks;
  for (std::size_t i = 0; i < table.columns.size(); ++i) {
    headings += html("<th class='{}'>{}</th>", look(i), table.columns[i].heading);
  }
  for (const std::vector<std::string>& row : table.rows) {
    Html cells;
    for (std::size_t i = 0; i < row.size(); ++i) cells += html("<td class='{}'>{}</td>", look(i), row[i]);
    rows += html("<tr class='{}'>{}</tr>\n", row.front().empty() ? "further" : "first", cells);
  }
  for (const std::string& remark : table.remarks) remarks += html("<p class='caption'>{}</p>", remark);
  return html(
      "<section><h2>{}</h2><p class='lead'>{}</p><div class='card scroll'><table "
      "class='figures'><tr>{}</tr>\n{}</table>"
      "{}</div></section>\n",
      tr("All figures"), howToRead, headings, rows, remarks);
}

}  // namespace

std::string benchPage(const BenchResults& results) {
  Html body = pictureSection(
      tr("Roofline"),
      tr("Work with few operations for each byte waits for memory, and cannot rise above the slope. Work with many "
         "waits for the cores, and cannot rise above their flat roof. Narrower types and tensor cores have higher "
         "roofs."),
      rooflinePicture(results));
  body += pictureSection(tr("Bandwidth"),
                         tr("The bytes that the work must move, over its time. A kernel that moves them several times, "
                            "or takes them from the host, stays far from the limit."),
                         bandwidthPicture(results));
  const bool isEstimate = results.target.isSimulator();
  body += tableSection(
      benchTable(results),
      isEstimate
          ? tr("The last column tells an estimate from a time that was measured on a GPU.")
          : tr("Times are medians. Speed is the baseline's time over the file's. Spread is the larger of the two "
               "interquartile ranges, over its median."));
  return report::wholePage(
      benchTitle(results.target),
      isEstimate ? tr("No GPU ran these files. The pictures show the simulator's estimates, with the lab's solution as "
                      "the baseline.")
                 : tr("Each file was checked, and then timed beside its baseline on the same random inputs."),
      {}, body);
}

}  // namespace gpulab::course
