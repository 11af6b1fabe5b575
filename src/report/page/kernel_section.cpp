#include "report/page/kernel_section.h"

#include <algorithm>
#include <map>
#include <set>

#include "base/language/language.h"
#include "base/text/wording.h"
#include "report/facts/advice.h"
#include "report/facts/profile_facts.h"
#include "report/page/warp_pictures.h"

namespace gpulab::report {
namespace {

constexpr int linesAroundKernel = 3;

struct Column {
  std::string heading;
  std::uint64_t (*value)(const Counters&);
  bool (*costly)(const LineProfile&);
};

bool never(const LineProfile&) { return false; }

// Those in which the kernel has anything to show.
std::vector<Column> columnsOf(const KernelProfile& kernel) {
  std::vector<Column> columns = {
      {tr("instructions"), [](const Counters& c) { return c.instructions; }, never},
      {tr("sectors"), [](const Counters& c) { return c.globalSectors(); }, isUncoalesced},
      {tr("conflicts"), [](const Counters& c) { return c.bankConflicts; }, hasManyConflicts},
      {tr("divergent"), [](const Counters& c) { return c.divergentBranches; }, divergesOften},
      {tr("atomics"), [](const Counters& c) { return c.atomics(); }, never},
      {tr("local bytes"), [](const Counters& c) { return c.localBytes(); }, usesLocalArrays},
      {tr("FLOPs"), [](const Counters& c) { return c.flops(); }, never},
  };
  std::erase_if(columns, [&](const Column& column) { return column.value(kernel.counters) == 0; });
  return columns;
}

Html factTiles(const std::vector<Fact>& facts) {
  Html tiles;
  std::string unused;
  for (const Fact& fact : facts) {
    if (fact.isAbsent()) {
      unused += (unused.empty() ? "" : tr(", ")) + fact.label;
    } else {
      tiles += html("<div class='tile{}'><dt>{}</dt><dd><b>{}</b>{}</dd></div>", fact.costly ? " costly" : "",
                    fact.label, fact.headline, fact.detail);
    }
  }
  return html("<dl class='tiles'>{}</dl>{}", tiles,
              unused.empty() ? Html() : html("<p class='caption'>{}</p>", tr("None: {}.", unused)));
}

Html figure(const Picture& picture) {
  return html("<figure><h4>{}</h4><div class='scroll'>{}</div><figcaption class='caption'>{}</figcaption></figure>",
              picture.title, picture.svg, picture.caption);
}

// Each with a bar for the line's share of the kernel's total.
Html countCells(const KernelProfile& kernel, const LineProfile& line) {
  Html cells;
  for (const Column& column : columnsOf(kernel)) {
    const std::uint64_t value = column.value(line.counters);
    const double share = std::min(1.0, static_cast<double>(value) / column.value(kernel.counters));
    cells += value == 0 ? html("<span class='count'></span>")
                        : html("<span class='count bar{}' style='--share:{}%' title='{}'>{}</span>",
                               column.costly(line) ? " costly" : "", 100 * share,
                               tr("{} {}, {} of the kernel", withCommas(value), column.heading, percent(share)),
                               abbreviated(value));
  }
  return cells;
}

// If a line did more than index arithmetic, the reader can expand it to see its facts and pictures.
Html sourceRow(const KernelProfile& kernel, const LineProfile& line, SourceFiles& sources) {
  const Html cells = html("<span class='number'>{}</span><span class='code'>{}</span>{}",
                          line.line > 0 ? std::to_string(line.line) : "?", highlighted(codeOf(line, sources)),
                          countCells(kernel, line));
  Html more;
  bool costly = false;
  for (const Fact& fact : lineFacts(line, kernel.warpSize)) {
    more += html("<p class='fact{}'><span>{}</span><b>{}</b><span>{}</span></p>", fact.costly ? " costly" : "",
                 fact.label, fact.headline, fact.detail);
    costly = costly || fact.costly;
  }
  if (line.worstAccess) more += figure(accessPicture(*line.worstAccess));
  if (line.divergence) more += figure(divergencePicture(*line.divergence));
  if (more.empty()) return html("<div class='row'>{}</div>\n", cells);
  return html("<details><summary class='row{}'>{}</summary><div class='more'>{}</div></details>\n",
              costly ? " hot" : "", cells, more);
}

// The kernel's lines in one file, with a few around them.
Html listing(const KernelProfile& kernel, const std::string& file, SourceFiles& sources) {
  std::map<int, LineProfile> shown;
  for (const LineProfile& line : kernel.lines) {
    if (line.file != file) continue;
    shown[line.line] = line;
    for (int near = line.line - linesAroundKernel; line.line > 0 && near <= line.line + linesAroundKernel; ++near) {
      if (sources.line(file, near)) shown.try_emplace(near, LineProfile{file, near, {}, {}, {}});
    }
  }
  Html rows;
  for (const auto& [number, line] : shown) {
    if (!rows.empty() && !shown.contains(number - 1))
      rows += html("<div class='row'><span class='number'>⋮</span></div>");
    rows += sourceRow(kernel, line, sources);
  }
  Html headings;
  for (const Column& column : columnsOf(kernel)) headings += html("<span class='count'>{}</span>", column.heading);
  return html(
      "<div class='card listing scroll'><div class='rows'><div class='row heading'><span class='file'>{}</span>{}</div>"
      "{}</div></div>",
      displayPath(file), headings, rows);
}

Html adviceCard(const Advice& advice, SourceFiles& sources) {
  const LineProfile& line = *advice.line;
  Html picture;
  if (line.worstAccess && advice.waste == (line.worstAccess->shared ? Waste::bankConflicts : Waste::sectors)) {
    picture = figure(accessPicture(*line.worstAccess));
  } else if (line.divergence && advice.waste == Waste::divergence) {
    picture = figure(divergencePicture(*line.divergence));
  }
  return html(
      "<article class='card advice costly'><h3><span class='badge'>{}</span> <span class='code'>{}</span></h3>"
      "<p>{}</p>{}</article>\n",
      tr("line {}", line.line), highlighted(trimmed(codeOf(line, sources))), advice.text, picture);
}

}  // namespace

Html kernelSection(const KernelProfile& kernel, const std::string& id, SourceFiles& sources) {
  Html body = factTiles(kernelFacts(kernel));
  std::set<std::string> files;
  for (const LineProfile& line : kernel.lines) {
    if (files.insert(line.file).second) body += listing(kernel, line.file, sources);
  }
  if (!files.empty())
    body += html("<p class='caption'>{}</p>",
                 tr("A bar is the line's share of the kernel. Click a line marked ▸ to see what its warps "
                    "did."));
  for (const Advice& advice : adviceFor(kernel)) body += adviceCard(advice, sources);
  return html(
      "<section class='kernel' id='{}'><h2><small>{}</small> <code>{}</code></h2><p "
      "class='lead'>{}</p>{}</section>\n",
      id, tr("kernel"), kernel.name, launchSummary(kernel), body);
}

}  // namespace gpulab::report
