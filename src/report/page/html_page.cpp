#include "report/page/html_page.h"

#include "base/language/language.h"
#include "base/text/wording.h"
#include "report/facts/advice.h"
#include "report/facts/embedded_files.h"
#include "report/facts/profile_facts.h"
#include "report/page/finding_section.h"
#include "report/page/kernel_section.h"
#include "report/page/time_section.h"
#include "report/page/timeline.h"
#include "report/text/finding_text.h"

namespace gpulab::report {
namespace {

Html termSection() {
  Html terms;
  for (const Term& term : profileTerms()) terms += html("<dt>{}</dt><dd>{}</dd>", term.word, term.meaning);
  return html("<section id='terms'><h2>{}</h2><dl class='terms'>{}</dl></section>\n", tr("Terms"), terms);
}

Html failureSection(std::string_view failure) {
  if (failure.empty()) return {};
  Html lines;
  for (const std::string_view line : splitLines(failure)) lines += html("{}\n", line);
  return html("<section id='failure'><h2>{}</h2><pre class='card'>{}</pre></section>\n", tr("Failed"), lines);
}

Html verdict(const SimReport& report, bool failed) {
  std::string_view look = report.findings().empty() ? "clean" : "warning";
  if (failed || report.exitStatus() != 0) look = "error";
  if (report.findings().empty())
    return html("<span class='chip {}'>{}</span>", look, failed ? tr("failed") : tr("no findings"));
  return html("<a class='chip {}' href='#findings'>{}</a>", look, findingsSummary(report.findings()));
}

}  // namespace

std::string htmlPage(const SimReport& report, SourceFiles& sources, std::string_view title, std::string_view failure) {
  const std::vector<KernelProfile> kernels = profileKernels(report.launches());
  Html links = verdict(report, !failure.empty());
  Html body = failureSection(failure);
  body += findingSection(report.findings(), sources);
  body += timeSection(kernels, sources);
  for (std::size_t i = 0; i < kernels.size(); ++i) {
    const std::string id = fmt::format("kernel-{}", i + 1);
    links += html("<a class='chip{}' href='#{}'><code>{}</code></a>", adviceFor(kernels[i]).empty() ? "" : " costly",
                  id, kernels[i].name);
    body += kernelSection(kernels[i], id, sources);
  }
  if (!report.operations().empty()) links += html("<a class='chip' href='#timeline'>{}</a>", tr("streams"));
  body += timelineSection(report.operations());
  if (!kernels.empty()) body += termSection();

  const std::string lead = kernels.empty()
                               ? tr("No kernel was profiled.")
                               : tr("Counted on {}. Every time here is an estimate.", deviceSummary(kernels.front()));
  return wholePage(title, lead, links, body);
}

std::string wholePage(std::string_view title, std::string_view lead, const Html& links, const Html& body) {
  return html(
             "<!DOCTYPE html>\n<html lang='{}'><head><meta charset='utf-8'>\n"
             "<meta http-equiv='Content-Security-Policy' content=\"default-src 'none'; style-src 'unsafe-inline'\">\n"
             "<meta name='viewport' content='width=device-width, initial-scale=1'>\n"
             "<title>{} - gpulab</title>\n<style>\n{}</style></head>\n"
             "<body><header><p class='brand'>gpulab</p><h1>{}</h1><p class='lead'>{}</p><nav>{}</nav></header>\n"
             "<main>{}</main></body></html>\n",
             language(), title, Html::trusted(embeddedFiles().at("page.css")), title, lead, links, body)
      .markup();
}

}  // namespace gpulab::report
