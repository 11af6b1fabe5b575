// A worksheet's headings are in the teacher's language, so its columns are known by their order and their contents:
// identifier, name, IDs, status, ..., grade, maximum grade, ..., whether the grade can change, time of submission.
#include <algorithm>
#include <functional>

#include "classroom/lms/layout.h"

namespace gpulab::classroom {
namespace {

// "Participant" and "17" of "Participant 17". Some languages put no space between them.
std::pair<std::string, std::string> splitIdentifier(const std::string& cell) {
  size_t digits = cell.find_last_not_of("0123456789") + 1;
  return {squeezed(cell.substr(0, digits)), cell.substr(digits)};
}

class Worksheet {
 public:
  explicit Worksheet(const Sheet& sheet) : sheet_(sheet) {
    std::map<std::string, std::vector<size_t>> rowsByWord;
    for (size_t row = 1; row < sheet.rowCount(); ++row) {
      auto [word, number] = splitIdentifier(sheet.cell(row, 0));
      if (!word.empty() && !number.empty() && !sheet.cell(row, 1).empty()) rowsByWord[word].push_back(row);
    }
    for (const auto& entry : rowsByWord) {
      if (entry.second.size() > rows_.size()) rows_ = entry.second;
    }
  }

  std::optional<Layout> layout() const {
    std::optional<size_t> maximum = maximumColumn();
    if (!maximum) return std::nullopt;
    size_t grade = *maximum - 1, time = *maximum + 1;
    while (time < width() && !allCells(time, isTimeOrNone)) ++time;
    if (time == width()) return std::nullopt;
    std::string heading = sheet_.cell(rows_[0] - 1, grade);
    Layout layout{{Lms::moodle}, {{grade, heading, heading, sheet_.cell(rows_[0], *maximum)}}};
    for (size_t row : rows_) {
      Person person{.lmsId = splitIdentifier(sheet_.cell(row, 0)).second, .row = row};
      if (grade > 2) person.name = sheet_.cell(row, 1);  // Blind marking leaves the names out.
      for (size_t column = 2; column < grade; ++column) {
        if (isId(sheet_.cell(row, column))) person.ids.push_back(sheet_.cell(row, column));
      }
      person.ids.push_back(sheet_.cell(row, 0));
      if (sheet_.cell(row, time) != "-") person.submitted = sheet_.cell(row, time);
      layout.list.people.push_back(person);
    }
    return layout;
  }

 private:
  static bool isTimeOrNone(const std::string& cell) { return cell == "-" || cell.find(':') != std::string::npos; }

  static bool isId(const std::string& cell) {
    auto isPlain = [](unsigned char byte) { return byte > ' ' && byte < 0x80; };
    return cell.find_first_of("@0123456789") != std::string::npos && std::ranges::all_of(cell, isPlain);
  }

  size_t width() const { return rows_.empty() ? 0 : sheet_.width(rows_[0] - 1); }

  bool allCells(size_t column, const std::function<bool(const std::string&)>& holds) const {
    return std::ranges::all_of(rows_, [&](size_t row) { return holds(sheet_.cell(row, column)); });
  }

  // One number all the way down, after a column of grades or of nothing, and before one of words.
  std::optional<size_t> maximumColumn() const {
    for (size_t column = width(); column-- > 3;) {
      std::optional<double> most = numberInCell(sheet_.cell(rows_[0], column));
      if (most > 0.0 && allCells(column, [&](auto& cell) { return numberInCell(cell) == most; }) &&
          allCells(column - 1,
                   [&](auto& cell) {
                     return cell.empty() || cell == "-" || numberInCell(cell).value_or(*most + 1) <= *most;
                   }) &&
          allCells(column + 1, [](auto& cell) { return !cell.empty() && !numberInCell(cell); })) {
        return column;
      }
    }
    return std::nullopt;
  }

  const Sheet& sheet_;
  std::vector<size_t> rows_;
};

}  // namespace

std::optional<Layout> moodleLayout(const Sheet& sheet) { return Worksheet(sheet).layout(); }

}  // namespace gpulab::classroom
