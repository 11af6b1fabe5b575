#include "classroom/output/overview.h"

#include <algorithm>
#include <array>
#include <map>
#include <numeric>

#include "base/language/language.h"
#include "base/text/words.h"
#include "classroom/output/grades_csv.h"
#include "report/facts/embedded_files.h"
#include "report/page/html.h"

namespace gpulab::classroom {
namespace {

using report::html;
using report::Html;
using Students = std::vector<Student>;

// The points of those who have any, from the lowest up.
template <typename PointsOf>
std::vector<double> sortedPoints(const Students& students, PointsOf pointsOf) {
  std::vector<double> all;
  for (const Student& student : students) {
    if (std::optional<double> points = student.isToBeGraded() ? pointsOf(student) : std::nullopt)
      all.push_back(*points);
  }
  std::ranges::sort(all);
  return all;
}

std::string meanText(const std::vector<double>& points) {
  return points.empty()
             ? "–"
             : pointsText(std::accumulate(points.begin(), points.end(), 0.0) / static_cast<double>(points.size()));
}

std::string medianText(const std::vector<double>& sorted) {
  return sorted.empty() ? "–" : pointsText((sorted[(sorted.size() - 1) / 2] + sorted[sorted.size() / 2]) / 2);
}

Html studentLink(const Student& student) {
  if (!student.isToBeGraded()) return html("{}", student.label);
  Html link = html("<a href='feedback/{}.txt'>{}</a>", student.slug, student.label);
  // A download may call a student only "doejane" or "2023001".
  if (student.label.find(student.person.name) == std::string::npos) link += html(" {}", student.person.name);
  return link;
}

Html summaryTiles(const Assignment& assignment, const Students& students, const std::vector<double>& totals) {
  Html tiles;
  auto add = [&](const std::string& label, const std::string& value, const char* look = "") {
    tiles += html("<div class='tile {}'><dt>{}</dt><dd><b>{}</b></dd></div>", look, label, value);
  };
  auto addCount = [&](const std::string& label, const char* status, const char* look) {
    auto count = std::ranges::count(students, status, statusOf);
    add(label, std::to_string(count), count > 0 ? look : "");
  };
  add(tr("handed in"), std::to_string(std::ranges::count(students, true, &Student::handedIn)));
  add(tr("mean, of {}", pointsText(assignment.points())), meanText(totals));
  add(tr("median"), medianText(totals));
  addCount(tr("not graded"), "ungraded", "error");
  addCount(tr("worth a look"), "look", "warning");
  addCount(tr("handed in nothing"), "missing", "");
  return html("<dl class='tiles'>{}</dl>\n", tiles);
}

Html bulletList(const std::vector<std::string>& sentences) {
  Html items;
  for (const std::string& sentence : sentences) items += html("<li>{}</li>", report::prose(sentence));
  return items.empty() ? items : html("<ul>{}</ul>", items);
}

Html lookSection(const GradedClass& graded) {
  Html rows, body;
  for (bool ungraded : {true, false}) {
    for (const Student& student : graded.students) {
      if (student.doubts.empty() || student.total().has_value() == ungraded) continue;
      Html total = ungraded ? html("<span class='chip error'>{}</span>", tr("not graded"))
                            : html("{}", pointsText(*student.total()));
      rows += html("<tr><th>{}</th><td class='points'>{}</td><td>{}</td></tr>\n", studentLink(student), total,
                   bulletList(student.doubts));
    }
  }
  if (!graded.warnings.empty()) body += html("<div class='card advice warning'>{}</div>", bulletList(graded.warnings));
  if (!rows.empty()) body += html("<div class='card scroll'><table class='class'>{}</table></div>", rows);
  if (body.empty()) body = html("<p class='lead'>{}</p>", tr("Nothing does."));
  return html("<section id='look'><h2>{}</h2>{}</section>\n", tr("Needs a look"), body);
}

Html changesSection(const GradedClass& graded) {
  if (!graded.changes) return {};
  Html body = graded.changes->empty() ? html("<p class='lead'>{}</p>", tr("No marks changed since the last run."))
                                      : html("<div class='card'>{}</div>", bulletList(*graded.changes));
  return html("<section id='changes'><h2>{}</h2>{}</section>\n", tr("Changed since the last run"), body);
}

Html spreadSection(const std::vector<double>& totals, double possible) {
  std::array<int, 11> counts{};  // One bin for each 10%, and one for full marks.
  for (double total : totals) ++counts.at(std::min<size_t>(10, static_cast<size_t>(total / possible * 10 + 1e-9)));
  double tallest = std::max(1, std::ranges::max(counts));
  Html columns;
  for (size_t tenth = 0; tenth < counts.size(); ++tenth) {
    columns +=
        html("<div><b>{}</b><i style='height:{}px'></i><span>{}</span></div>", counts[tenth],
             150 * counts[tenth] / tallest, tenth < 10 ? fmt::format("{}–{}", 10 * tenth, 10 * tenth + 9) : "100");
  }
  return html("<section id='spread'><h2>{}</h2><p class='lead'>{}</p><div class='card spread'>{}</div></section>\n",
              tr("Spread of scores"), tr("Students by their percentage of the points, after any late penalty."),
              columns);
}

Html labCard(const AssignedLab& assigned, size_t lab, const Students& students) {
  constexpr size_t mostKinds = 8;
  std::map<std::string, int> byKind;
  for (const Student& student : students) {
    for (const std::string& kind : student.scores[lab].faults) ++byKind[kind];
  }
  std::vector<std::pair<std::string, int>> kinds(byKind.begin(), byKind.end());
  std::ranges::stable_sort(kinds, std::greater(), &std::pair<std::string, int>::second);
  kinds.resize(std::min(kinds.size(), mostKinds));
  Html bars;
  for (const auto& [kind, count] : kinds) {
    bars += html("<code>{}</code><b>{}</b><i style='width:{}%'></i>", kind, count, 100.0 * count / kinds[0].second);
  }
  std::vector<double> points =
      sortedPoints(students, [&](const Student& student) { return student.scores[lab].points; });
  auto full =
      std::ranges::count_if(points, [&](double earned) { return pointsText(earned) == pointsText(assigned.points); });
  auto unanswered = std::ranges::count_if(students, [&](const Student& student) {
    const Answer& answer = student.answers[lab];
    return student.handedIn && !answer.mayBeRefused && (answer.upload.empty() || answer.isStarter);
  });
  return html(
      "<article class='card'><h3>{} <code>{}</code></h3><p class='caption'>{}</p><div "
      "class='kinds'>{}</div></article>\n",
      assigned.lab.title.in(language()), assigned.lab.name,
      tr("Mean {} of {}. Full marks: {}. No answer: {}.", meanText(points), pointsText(assigned.points), full,
         unanswered),
      bars);
}

Html labsSection(const Assignment& assignment, const Students& students) {
  Html cards;
  for (size_t lab = 0; lab < assignment.labs.size(); ++lab) cards += labCard(assignment.labs[lab], lab, students);
  return html(
      "<section id='labs'><h2>{}</h2><p class='lead'>{}</p><div class='labs'>{}</div></section>\n",
      tr("Commonest findings"),
      report::prose(tr("How many students got each finding or verdict. `gpulab explain` tells what a finding means.")),
      cards);
}

Html pointsCells(const Assignment& assignment, const Student& student) {
  auto shown = [&](std::optional<double> points) {
    return html("{}", !student.isToBeGraded() ? "–" : points ? pointsText(*points) : student.handedIn ? "?" : "–");
  };
  Html cells;
  for (size_t lab = 0; lab < student.scores.size(); ++lab) {
    Html points = shown(student.scores[lab].points);
    if (!student.answers[lab].upload.empty()) {
      points = html("<a href='graded/{0}/{1}/{1}.cu'>{2}</a>", student.workSlug, assignment.labs[lab].lab.name, points);
    }
    cells += html("<td class='points'>{}</td>", points);
  }
  for (const QuestionMark& question : student.marks.questions)
    cells += html("<td class='points'>{}</td>", shown(question.points));
  return cells;
}

Html classRow(const Assignment& assignment, const Student& student, bool withWrittenWork) {
  Html who = studentLink(student), files;
  if (!student.person.group.empty()) who += html(" ({})", student.person.group);
  for (const std::string& file : student.writtenFiles)
    files += html("<a href='graded/{0}/{1}'>{1}</a> ", student.workSlug, file);
  std::optional<int> days = student.lateness.days;
  return html("<tr><th>{}</th><td>{}</td>{}{}<td class='points'>{}</td><td class='points'><b>{}</b></td></tr>\n", who,
              student.person.ids.empty() ? "" : student.person.ids[0],
              withWrittenWork ? html("<td>{}</td>", files) : Html(), pointsCells(assignment, student),
              !days      ? "?"
              : days > 0 ? std::to_string(*days)
                         : "",
              student.total() ? pointsText(*student.total()) : "?");
}

Html classSection(const Assignment& assignment, const Students& students) {
  bool anyWritten = std::ranges::any_of(students, [](const Student& student) { return !student.writtenFiles.empty(); });
  Html headings = anyWritten ? html("<th>{}</th>", tr("written work")) : Html(), rows;
  for (const AssignedLab& assigned : assignment.labs) headings += html("<th class='points'>{}</th>", assigned.lab.name);
  for (const Question& question : assignment.questions) headings += html("<th class='points'>{}</th>", question.name);
  for (const Student& student : students) rows += classRow(assignment, student, anyWritten);
  return html(
      "<section id='class'><h2>{}</h2><p class='lead'>{} {} <a href='marks.csv'>marks.csv</a></p><div class='card "
      "scroll'><table class='class'><thead><tr><th>{}</th>"
      "<th>{}</th>{}<th class='points'>{}</th><th class='points'>{}</th></tr></thead>\n{}</table></div></section>\n",
      tr("Everyone"), tr("A name opens the feedback, and a lab's points the file that was graded."),
      tr("Your own marks and comments go in:"), tr("student"), tr("ID"), headings, tr("days late"), tr("total"), rows);
}

Html listSection(const char* id, const std::string& title, const std::vector<std::string>& sentences) {
  return sentences.empty() ? Html()
                           : html("<section id='{}'><h2>{}</h2>{}</section>\n", id, title, bulletList(sentences));
}

}  // namespace

std::string overviewPage(const Assignment& assignment, const GradedClass& graded) {
  const Students& students = graded.students;
  std::vector<double> totals = sortedPoints(students, std::mem_fn(&Student::total));
  Html body = summaryTiles(assignment, students, totals);
  body += lookSection(graded);
  body += changesSection(graded);
  body += spreadSection(totals, assignment.points());
  body += labsSection(assignment, students);
  body += classSection(assignment, students);
  body += listSection("upload", tr("Uploading"), graded.uploadSteps);
  body += listSection("notes", tr("Notes"), graded.notes);

  std::string lead = tr("Graded in the simulator, at warp size {}.", assignment.warpSize);
  if (assignment.backend != "sim") lead = tr("Graded on a GPU ({}), and in the simulator.", assignment.backend);
  if (assignment.deadline) lead += ' ' + tr("The deadline was {}.", assignment.timeZone.show(*assignment.deadline));
  return html(
             "<!DOCTYPE html>\n<html lang='{0}'><head><meta charset='utf-8'>\n"
             "<meta http-equiv='Content-Security-Policy' content=\"default-src 'none'; style-src 'unsafe-inline'\">\n"
             "<meta name='viewport' content='width=device-width, initial-scale=1'>\n"
             "<title>{1} - gpulab</title>\n<style>\n{2}{3}</style></head>\n"
             "<body><header><p class='brand'>gpulab</p><h1>{1}</h1><p class='lead'>{4}</p></header>\n"
             "<main>{5}</main></body></html>\n",
             language(), assignment.title, Html::trusted(report::embeddedFiles().at("page.css")),
             Html::trusted(report::embeddedFiles().at("overview.css")), lead, body)
      .markup();
}

}  // namespace gpulab::classroom
