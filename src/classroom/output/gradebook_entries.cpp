#include "classroom/output/gradebook_entries.h"

#include "base/language/language.h"

namespace gpulab::classroom {

void enterGrades(Gradebook& gradebook, const Assignment& assignment, GradedClass& graded) {
  const double outOf = assignment.points();
  size_t entered = 0;
  for (Student& student : graded.students) {
    std::optional<double> total = student.total();
    if (!student.isToBeGraded() || !student.placeInGradebook || !total) continue;
    const Person& person = gradebook.list().people[*student.placeInGradebook];
    if (gradebook.isExcused(person)) {
      student.doubts.push_back(tr("handed in, but the gradebook says excused, and still does"));
      continue;
    }
    if (*total > outOf + 0.005 && !gradebook.lms().takesExtraCredit) {
      student.doubts.push_back(
          tr("{} takes no grade above the maximum, so gradebook.csv has the maximum", gradebook.lms().name));
      total = outOf;
    }
    ++entered;
    if (std::optional<std::string> before = gradebook.enter(person, *total, outOf)) {
      student.doubts.push_back(tr("the gradebook had {}, which gradebook.csv replaces", *before));
    }
  }
  graded.notes.push_back(tr(
      "gradebook.csv has grades for {} of the {} students under `{}`, out of {}; the others keep their marks", entered,
      gradebook.list().people.size(), gradebook.columnTitle(), pointsText(gradebook.pointsPossible().value_or(outOf))));
  graded.uploadSteps.push_back(translated(gradebook.lms().howToUploadGrades));
}

}  // namespace gpulab::classroom
