#include "report/page/finding_section.h"

#include <map>
#include <set>

#include "base/language/language.h"
#include "base/text/wording.h"
#include "report/explain/explain.h"
#include "report/text/finding_text.h"

namespace gpulab::report {
namespace {

constexpr int contextLines = 2;

Html fileExcerpt(const Finding& finding, const std::string& file, SourceFiles& sources) {
  std::map<int, Html> labels;
  std::set<int> shown;
  for (const Location& at : finding.locations) {
    if (at.file != file) continue;
    labels[at.line] += at.label.empty() ? Html() : html("<div class='label'>{}</div>", prose(at.label.text()));
    for (int line = at.line - contextLines; line <= at.line + contextLines; ++line) {
      if (line == at.line || sources.line(file, line)) shown.insert(line);
    }
  }
  Html rows;
  for (const int line : shown) {
    if (!rows.empty() && !shown.contains(line - 1))
      rows += html("<tr class='gap'><td class='number'>⋮</td><td></td></tr>");
    const bool marked = labels.contains(line);
    rows +=
        html("<tr class='{}'><td class='number'>{}</td><td class='code'>{}{}</td></tr>", marked ? "marked" : "",
             line > 0 ? std::to_string(line) : "?",
             highlighted(sources.line(file, line).value_or(tr("(source not found)"))), marked ? labels[line] : Html());
  }
  return html("<div class='file'>{}</div><div class='scroll'><table class='source'>{}</table></div>", displayPath(file),
              rows);
}

Html explanation(const Topic& topic) {
  Html body;
  for (const std::string& paragraph : topic.paragraphs) {
    if (paragraph != "{example}" && paragraph != "{fix}") {
      body += html("<p>{}</p>", prose(paragraph));
      continue;
    }
    const bool isFix = paragraph == "{fix}";
    Html lines;
    for (const std::string_view line : splitLines(topic.diff)) {
      const Html code = highlighted(line.substr(line.empty() ? 0 : 1));
      if (line.starts_with('+')) {
        if (isFix) lines += html("<ins>{}</ins>", code);
      } else {
        lines += isFix && line.starts_with('-') ? html("<del>{}</del>", code) : html("{}\n", code);
      }
    }
    body += html("<pre>{}</pre>", lines);
  }
  return html("<details class='explain'><summary>{}</summary>{}</details>",
              tr("What {} means, with an example", topic.name), body);
}

Html findingCard(const Finding& finding, SourceFiles& sources) {
  std::string where = whereItRan(finding);
  if (finding.count > 1) where = where.empty() ? howOften(finding) : tr("{}; {}", where, howOften(finding));
  Html body = html("<h3><span class='badge'>{}: {}</span> {}</h3>", translated(nameOf(finding.severity)),
                   nameOf(finding.kind), prose(finding.message.text()));
  if (!where.empty()) body += html("<p class='lead'>{}</p>", where);
  std::set<std::string> files;
  for (const Location& at : finding.locations) {
    if (files.insert(at.file).second) body += fileExcerpt(finding, at.file, sources);
  }
  if (!finding.help.empty())
    body += html("<p class='remark'><b>{}</b> <span>{}</span></p>", tr("help"), prose(finding.help.text()));
  for (const Phrase& note : finding.notes)
    body += html("<p class='remark'><b>{}</b> <span>{}</span></p>", tr("note"), prose(note.text()));
  if (const std::optional<Topic> topic = findTopic(nameOf(finding.kind), language())) body += explanation(*topic);
  return html("<article class='card finding {}'>{}</article>\n", nameOf(finding.severity), body);
}

}  // namespace

Html findingSection(const std::vector<Finding>& findings, SourceFiles& sources) {
  if (findings.empty()) return {};
  Html cards;
  for (const Finding& finding : errorsFirst(findings)) cards += findingCard(finding, sources);
  return html("<section id='findings'><h2>{}</h2>{}</section>\n", tr("Findings"), cards);
}

}  // namespace gpulab::report
