// Prints the page that the browser test opens. Its names are all markup, which must stay text.
#include <iostream>

#include "report/page/html_page.h"
#include "report/sample_report.h"

int main() {
  using namespace gpulab;
  using namespace gpulab::report;
  const std::string file = "'\"><img src=x>.cu";
  SourceFiles sources;
  sources.add(file, sample::source);
  std::cout << htmlPage(sample::reportOf(file, "k<i></svg><img src=x>"), sources, "</title><img src=x>");
}
