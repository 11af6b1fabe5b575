#include "course/catalogue/glossary.h"

#include "course/catalogue/catalogue.h"
#include "support/checks.h"

using namespace gpulab;
using namespace gpulab::course;

TEST_CASE("each name in the glossary leads to its own term, and each term to a real lab") {
  const std::vector<Term> glossary = loadGlossary(LABS_FOLDER "/../src/course/data/glossary.toml");
  const std::vector<Lab> labs = loadCourse(LABS_FOLDER);
  for (const Term& term : glossary) {
    for (const std::string& name : term.names()) CHECK(findTerm(glossary, name).value().nvidia == term.nvidia);
    if (!term.lab.empty()) CHECK_NOTHROW(findLab(labs, term.lab));
    CHECK(!term.meaning.zh.empty());
  }
  CHECK(findTerm(glossary, "线程束").value().amd == "wavefront");
  CHECK(findTerm(glossary, "sms").value().amd == "CU");
  CHECK(findTerm(glossary, "Shared-Memory").value().amd == "LDS");
  CHECK(!findTerm(glossary, "").has_value());
}
