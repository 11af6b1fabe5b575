// One row of the grades. It is small, as a whole class of them is held at once.
#pragma once

#include "classroom/intake/intake.h"
#include "classroom/lms/class_list.h"
#include "classroom/model/lateness.h"
#include "classroom/scoring/score.h"

namespace gpulab::classroom {

struct Student {
  Sender sender{};
  std::string label{};  // The sender's name, made unique.
  std::string slug{};   // The same, as a file's name.
  bool handedIn = true;

  Person person{};  // All that the download, the roster and the gradebook say.
  std::optional<size_t> placeInGradebook{};
  HandIn handIn{};
  Lateness lateness{};

  std::vector<Answer> answers{};  // These two are in the assignment's order.
  std::vector<LabScore> scores{};
  std::vector<std::string> refusals{};
  std::vector<std::string> doubts{};  // For the teacher.

  // After the late penalty. Nothing while a lab is left for a human.
  std::optional<double> total() const {
    double sum = 0;
    for (const LabScore& score : scores) {
      if (!score.points) return std::nullopt;
      sum += *score.points;
    }
    return sum * (100 - lateness.penaltyPercent) / 100;
  }
};

struct GradedClass {
  std::vector<Student> students{};
  std::vector<std::string> warnings{};  // About no one student, and worth a look.
  std::vector<std::string> notes{};
};

}  // namespace gpulab::classroom
