#include "classroom/scoring/hidden_tests.h"

#include "base/text/unicode.h"
#include "classroom/running/digest.h"

namespace gpulab::classroom {

course::Lab labToGrade(const AssignedLab& assigned, const Path& folder) {
  const course::Lab& lab = assigned.lab;
  if (assigned.hiddenTest.empty()) return lab;
  const Path copy = folder / lab.name;
  const std::vector<Path> names = plainFilesIn(lab.folder);
  remove_all(copy);
  for (const Path& name : names) {
    std::string text = readFile(lab.folder / name);
    if (name == "test.cpp") {
      text += fmt::format("\nTEST_SUITE_BEGIN(\"{}\");\n#line 1 \"the hidden test\"\n{}\n", harness::hiddenSuite,
                          decodeSource(readFile(assigned.hiddenTest)));
    }
    makeFolder((copy / name).parent_path());
    writeFile(copy / name, text);
  }
  return course::loadOutsideLab(copy);
}

}  // namespace gpulab::classroom
