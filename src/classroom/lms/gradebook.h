// A teacher's own Canvas gradebook or Moodle worksheet, to be filled in.
#pragma once

#include "classroom/lms/layout.h"

namespace gpulab::classroom {

class Gradebook {
 public:
  // Of a Canvas gradebook's columns, takes the one named `column`; or else `title`, or the only one. Throws Error.
  Gradebook(const Path& file, const std::string& title, const std::string& column);

  const ClassList& list() const { return layout_.list; }
  const std::string& columnTitle() const { return column_.title; }
  std::optional<double> pointsPossible() const;

  bool isExcused(const Person& person) const;

  // Scales the grade to the column's points. Returns what the cell had, if that was another grade.
  std::optional<std::string> enter(const Person& person, double points, double outOf);

  // The file as it was, byte for byte, but for the grades entered.
  std::string filled() const { return sheet_.withCells(column_.index, entered_); }

 private:
  Sheet sheet_;
  Layout layout_;
  GradeColumn column_;
  bool decimalComma_;
  std::map<size_t, std::string> entered_;
};

}  // namespace gpulab::classroom
