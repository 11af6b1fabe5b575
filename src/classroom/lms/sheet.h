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
  const Encoding& encoding() const { return text_.encoding; }
  char separator() const { return separator_; }

  // Rows with nothing in them are not counted.
  size_t rowCount() const { return rows_.size(); }
  size_t width(size_t row) const { return rows_[row].size(); }
  size_t filledCells(size_t row) const;

  // Returns the cell without surrounding spaces, or "" beyond the end of the row.
  std::string cell(size_t row, size_t column) const;

  // The file's bytes, with only these rows' cells of one column changed.
  std::string withCells(size_t column, const std::map<size_t, std::string>& textByRow) const;

  // Returns the file's bytes with `headings` added to the row `header`, starting at `column`, and `rows` appended.
  std::string withMore(size_t header, size_t column, const std::vector<std::string>& headings,
                       const std::vector<std::vector<std::string>>& rows) const;

  // "roster.csv:7"
  std::string placeOf(size_t row) const { return placeAt(rows_[row].front().begin); }
  [[noreturn]] void fail(size_t row, const std::string& message) const;

 private:
  struct Cell {
    std::string text;
    size_t begin, end;
  };
  using Rows = std::vector<std::vector<Cell>>;

  Rows parse(char separator, std::optional<size_t>& openQuote) const;
  std::string placeAt(size_t position) const;

  Path file_;
  DecodedText text_;
  char separator_ = ',';
  Rows rows_;
};

// Finds a sheet's columns by their headings, whatever the letter case, spaces and punctuation.
class Headings {
 public:
  Headings(const Sheet& sheet, size_t row);

  const Sheet& sheet() const { return sheet_; }
  size_t row() const { return row_; }

  // The column with the first of these headings that the sheet has.
  std::optional<size_t> find(const std::vector<std::string>& headings) const;
  bool has(const std::string& heading) const { return find({heading}).has_value(); }

  // Empty if there is no such column.
  std::string cell(size_t row, const std::string& heading) const;

 private:
  const Sheet& sheet_;
  size_t row_;
  std::map<std::string, size_t> columns_;
};

// Accepts a decimal point or a decimal comma.
std::optional<double> numberInCell(std::string cell);

// One line of a CSV file. Text that a spreadsheet would take for a formula gets an apostrophe in front.
std::string csvLine(const std::vector<std::string>& cells, char separator = ',');

}  // namespace gpulab::classroom
