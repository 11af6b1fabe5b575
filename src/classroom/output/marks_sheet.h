// marks.csv, in which the teacher marks written questions, adjusts grades, and settles what the grader cannot tell.
// gpulab adds rows and columns to it, and never changes or removes a cell.
#pragma once

#include <memory>

#include "classroom/lms/sheet.h"
#include "classroom/model/student.h"

namespace gpulab::classroom {

class MarksSheet {
 public:
  // The file need not exist yet. Throws Error if it is not such a sheet.
  MarksSheet(Path file, const Assignment& assignment);

  // Finds each student's rows, and each group's. Returns warnings about what was typed but belongs nowhere.
  std::vector<std::string> match(const std::vector<Student>& students);

  // `student` is an index into the vector that match() was given. A member's own cell overrides the group's.
  Marks marksOf(size_t student) const;
  Marks marksOfGroup(size_t submission) const;

  // Adds the columns and the rows that the file lacks. It is not touched if it lacks none.
  void complete() const;

 private:
  struct Owner {
    std::string label, name, id, group, key;
    std::optional<size_t> groupOwner{};
    bool isGroup = false;
    std::vector<size_t> rows{};
  };

  std::vector<std::string> typedHeadings() const;
  bool hasTypedCells(size_t row) const;
  std::optional<size_t> ownerOf(size_t row) const;
  std::vector<std::string> unknownColumnWarnings() const;
  std::optional<size_t> rowWith(const Owner& owner, const std::string& heading, Marks& marks) const;
  Marks marksOf(const Owner& owner) const;

  Path file_;
  const Assignment& assignment_;
  std::unique_ptr<Sheet> sheet_;  // Null if there is no file.
  std::optional<Headings> headings_;
  std::vector<Owner> owners_;
  std::vector<std::string> keys_;
  std::vector<size_t> ownerOfStudent_;
  std::map<size_t, size_t> ownerOfSubmission_;
};

// Explains why a student has no total, and how to fix each cause. Unmarked questions are not included.
std::vector<std::string> reasonsForNoTotal(const Student& student, const Assignment& assignment);

// The names of the questions that keep a student's total empty.
std::vector<std::string> unmarkedQuestions(const Student& student, const Assignment& assignment);

}  // namespace gpulab::classroom
