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
  std::string slug{};   // The same, as a file's name.
  bool handedIn = true;
  size_t submission = 0;    // Its place in the download, if they handed in.
  std::string workSlug{};   // The submission's folder in graded/.
  bool sharesWork = false;  // The submission is that of `person.group`.

  Person person{};  // All that the download, the roster and the gradebook say.
  std::optional<size_t> placeInGradebook{};
  std::string ownerDoubt{};  // Why it is not sure which work is theirs.
  HandIn handIn{};
  Lateness lateness{};

  std::vector<Answer> answers{};  // These two are in the assignment's order.
  std::vector<LabScore> scores{};
  std::vector<std::string> writtenFiles{};  // Their names in the submission's folder.
  std::vector<std::string> refusals{};
  Marks marks{};
  std::vector<std::string> doubts{};  // For the teacher.

  // Whether there is a grade to enter, once total() has one. Those who sent nothing have none unless the teacher gives
  // them points.
  bool isToBeGraded() const { return handedIn || marks.givePoints(); }

  // After the late penalty and the teacher's marks. Nothing while any part of it is not known.
  std::optional<double> total() const;

  // Lets the teacher's marks replace what the grader found.
  void takeMarks(Marks typed, const LatePolicy& policy);
};

struct GradedClass {
  std::vector<Student> students{};
  std::vector<std::string> warnings{};  // About no one student, and worth a look.
  std::vector<std::string> notes{};
  std::vector<std::string> uploadSteps{};
  std::optional<std::vector<std::string>> changes{};  // Since the last run, if there was one.
};

}  // namespace gpulab::classroom
