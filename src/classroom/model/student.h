// One row of the grades. It is small, because a whole class of them is held at once.
#pragma once

#include "classroom/model/answer.h"
#include "classroom/model/lab_score.h"
#include "classroom/model/marks.h"
#include "classroom/model/person.h"

namespace gpulab::classroom {

struct Student {
  Sender sender{};      // For the members of a group, whoever sent the group's work.
  std::string label{};  // The name to show, made unique.
  std::string slug{};   // The label, made safe as a file name.
  bool handedIn = true;
  size_t submission = 0;    // The submission's index in the download, if `handedIn`.
  std::string workSlug{};   // The submission's folder in graded/.
  bool sharesWork = false;  // The submission is that of `person.group`.

  Person person{};  // All that the download, the roster and the gradebook say.
  std::optional<size_t> placeInGradebook{};
  std::string ownerDoubt{};  // If set, the reason why it is unclear which submission is theirs.
  HandIn handIn{};
  Lateness lateness{};

  std::vector<Answer> answers{};  // These two are in the assignment's order.
  std::vector<LabScore> scores{};
  std::vector<std::string> writtenFiles{};  // Their names in the submission's folder.
  std::vector<std::string> refusals{};
  Marks marks{};
  std::vector<std::string> doubts{};  // Reasons for the teacher to review this student.

  // Whether the student should get a grade. A student who sent nothing gets none, unless the teacher gives points.
  bool isToBeGraded() const { return handedIn || marks.givePoints(); }

  // Includes the late penalty and the teacher's marks. It is empty while any part is unknown.
  std::optional<double> total() const;

  // Lets the teacher's marks replace what the grader found.
  void takeMarks(Marks typed, const LatePolicy& policy);
};

struct GradedClass {
  std::vector<Student> students{};
  std::vector<std::string> warnings{};  // Problems that concern no single student.
  std::vector<std::string> notes{};
  std::vector<std::string> uploadSteps{};
  std::optional<std::vector<std::string>> changes{};  // Since the last run, if there was one.
};

}  // namespace gpulab::classroom
