// CSV, as spreadsheets save it.
#pragma once

#include <map>
#include <optional>

#include "base/system/files.h"
#include "base/text/words.h"

namespace gpulab::classroom {

class Sheet {
 public:
  // Finds the encoding and the separator. Throws Error if the file is not CSV.
  explicit Sheet(const Path& file);

  const Path& file() const { return file_; }
  char separator() const { return separator_; }

  // Rows with nothing in them are not counted.
  size_t rowCount() const { return rows_.size(); }
  size_t width(size_t row) const { return rows_[row].size(); }

  // Without spaces around it. Empty beyond the row's end.
  std::string cell(size_t row, size_t column) const;

  // The file's bytes, with only these rows' cells of one column changed.
  std::string withCells(size_t column, const std::map<size_t, std::string>& textByRow) const;

  [[noreturn]] void fail(size_t row, const std::string& message) const;

 private:
  struct Cell {
    std::string text;
    size_t begin, end;
  };
  using Rows = std::vector<std::vector<Cell>>;

  Rows parse(char separator, std::optional<size_t>& openQuote) const;
  [[noreturn]] void failAt(size_t position, const std::string& message) const;

  Path file_;
  DecodedText text_;
  char separator_ = ',';
  Rows rows_;
};

// With a decimal point or a decimal comma.
std::optional<double> numberInCell(std::string cell);

// One line of a CSV file. Text that a spreadsheet would take for a formula gets an apostrophe in front.
std::string csvLine(const std::vector<std::string>& cells);

}  // namespace gpulab::classroom
