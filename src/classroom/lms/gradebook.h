// A teacher's own export from an LMS, to be filled in.
#pragma once

#include "classroom/lms/lms.h"

namespace gpulab::classroom {

class Gradebook {
 public:
  // Takes the column named `column`, or else the one of the assignment `title`. Throws Error.
  Gradebook(const Path& file, const std::string& title, const std::string& column);

  const Lms& lms() const { return *layout_.list.lms; }
  const ClassList& list() const { return layout_.list; }
  const std::string& columnTitle() const { return column_.title ? *column_.title : column_.heading; }
  std::optional<double> pointsPossible() const;

  bool isExcused(const Person& person) const;

  // Scales the grade to the column's points. Returns the cell's old text if it held a different grade.
  std::optional<std::string> enter(const Person& person, double points, double outOf);

  // The bytes of the file to upload.
  std::string filled() const { return lms().gradesFile(sheet_, layout_, column_.index, entered_); }

 private:
  Sheet sheet_;
  Layout layout_;
  GradeColumn column_;
  bool decimalComma_;
  GradesByRow entered_;
};

}  // namespace gpulab::classroom
