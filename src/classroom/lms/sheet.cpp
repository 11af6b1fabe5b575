#include "classroom/lms/sheet.h"

#include <algorithm>

#include "base/language/language.h"
#include "base/system/error.h"

namespace gpulab::classroom {
namespace {

std::string quotedCell(const std::string& text, const std::string& special) {
  if (text.find_first_of(special + "\"\r\n") == std::string::npos) return text;
  std::string quoted = "\"";
  for (char letter : text) quoted.append(letter == '"' ? 2 : 1, letter);
  return quoted + '"';
}

}  // namespace

Sheet::Sheet(const Path& file) : file_(file) {
  std::string bytes = readFile(file);
  std::optional<DecodedText> decoded = decodeText(bytes);
  if (!decoded || bytes.starts_with("PK\x03\x04")) {
    throw Error(tr("{} is not a CSV file; in your spreadsheet, save it as CSV", file.string()));
  }
  text_ = *decoded;

  // Choose the separator that gives the most rows of equal width.
  // Commas inside names and numbers give fewer cells than the real separator does.
  size_t mostCells = 0;
  std::optional<size_t> openQuote;
  for (char separator : {'\t', ';', ',', '|'}) {
    std::map<size_t, size_t> cellsByWidth;
    for (const std::vector<Cell>& row : parse(separator, openQuote)) cellsByWidth[row.size()] += row.size();
    for (auto [width, cells] : cellsByWidth) {
      size_t worth = cells * cells / width;
      if (width == 1 || worth <= mostCells) continue;
      mostCells = worth;
      separator_ = separator;
    }
  }
  rows_ = parse(separator_, openQuote);
  if (openQuote) throw Error(placeAt(*openQuote) + ": " + tr("a quotation mark opens here and never closes"));
  if (rows_.empty()) throw Error(tr("{} is empty", file.string()));
}

Sheet::Rows Sheet::parse(char separator, std::optional<size_t>& openQuote) const {
  const std::string& text = text_.utf8;
  const std::string ends = {separator, '\r', '\n'};
  Rows rows;
  std::vector<Cell> row;
  openQuote.reset();
  for (size_t at = 0; at <= text.size(); ++at) {
    Cell cell{"", at, at};
    if (size_t first = text.find_first_not_of(' ', at); first != std::string::npos && text[first] == '"') {
      for (at = first + 1; at < text.size() && (text[at] != '"' || text[at + 1] == '"'); ++at) {
        cell.text += text[text[at] == '"' ? ++at : at];
      }
      if (at == text.size()) openQuote = first;
      at = std::min(at + 1, text.size());
    }
    cell.end = std::min(text.find_first_of(ends, at), text.size());
    cell.text = stripped(cell.text + text.substr(at, cell.end - at));
    at = cell.end;
    row.push_back(std::move(cell));
    if (at < text.size() && text[at] == separator) continue;
    if (std::ranges::any_of(row, [](const Cell& each) { return !each.text.empty(); })) rows.push_back(row);
    row.clear();
  }
  return rows;
}

std::string Sheet::cell(size_t row, size_t column) const {
  std::string text = column < width(row) ? rows_[row][column].text : "";
  // ="00123" and '00123 are two ways to make a spreadsheet keep leading zeros.
  if (text.size() > 3 && text.starts_with("=\"") && text.ends_with('"')) return text.substr(2, text.size() - 3);
  return text.starts_with('\'') && isDigits(text.substr(1)) ? text.substr(1) : text;
}

std::string Sheet::withCells(size_t column, const std::map<size_t, std::string>& textByRow) const {
  std::string text;
  size_t copied = 0;
  for (const auto& [row, value] : textByRow) {
    bool exists = column < width(row);
    const Cell& old = exists ? rows_[row][column] : rows_[row].back();
    text += text_.utf8.substr(copied, (exists ? old.begin : old.end) - copied);
    if (!exists) text.append(column + 1 - width(row), separator_);
    text += quotedCell(value, {separator_});
    copied = old.end;
  }
  return encodeText(text + text_.utf8.substr(copied), text_.encoding);
}

std::string Sheet::withMore(size_t header, size_t column, const std::vector<std::string>& headings,
                            const std::vector<std::vector<std::string>>& rows) const {
  std::string text = text_.utf8;
  if (!headings.empty()) {
    std::string added = std::string(column + 1 - width(header), separator_) + csvLine(headings, separator_);
    text.insert(rows_[header].back().end, added, 0, added.size() - 1);
  }
  size_t firstEnd = std::min(text_.utf8.find_first_of("\r\n"), text_.utf8.size());
  std::string lineEnd = text_.utf8.substr(firstEnd, text_.utf8.compare(firstEnd, 2, "\r\n") == 0 ? 2 : 1);
  if (lineEnd.empty()) lineEnd = "\n";
  if (!text.ends_with('\n') && !text.ends_with('\r')) text += lineEnd;
  for (const std::vector<std::string>& row : rows) {
    text += csvLine(row, separator_);
    text.replace(text.size() - 1, 1, lineEnd);
  }
  // Another encoding may lack the characters of a new name.
  bool holdsAnyText = !text_.encoding.byteOrderMark.empty() || text_.encoding.name == "GB18030";
  return holdsAnyText ? encodeText(text, text_.encoding) : withMarkIfNeeded(text);
}

size_t Sheet::filledCells(size_t row) const {
  return std::ranges::count_if(rows_[row], [](const Cell& each) { return !each.text.empty(); });
}

void Sheet::fail(size_t row, const std::string& message) const { throw Error(placeOf(row) + ": " + message); }

std::string Sheet::placeAt(size_t position) const {
  char lineEnd = text_.utf8.find('\n') != std::string::npos ? '\n' : '\r';
  return fmt::format("{}:{}", file_.string(), std::ranges::count(text_.utf8.substr(0, position), lineEnd) + 1);
}

Headings::Headings(const Sheet& sheet, size_t row) : sheet_(sheet), row_(row) {
  for (size_t column = 0; column < sheet.width(row); ++column)
    columns_.emplace(squeezed(sheet.cell(row, column)), column);
}

std::optional<size_t> Headings::find(const std::vector<std::string>& headings) const {
  for (const std::string& heading : headings) {
    if (auto found = columns_.find(squeezed(heading)); found != columns_.end()) return found->second;
  }
  return std::nullopt;
}

std::string Headings::cell(size_t row, const std::string& heading) const {
  std::optional<size_t> column = find({heading});
  return column ? sheet_.cell(row, *column) : "";
}

std::optional<double> numberInCell(std::string cell) {
  cell = lowerCase(cell);  // This also turns full-width digits into plain ones.
  // If the cell has both a comma and a point, the first one is the thousands separator.
  if (cell.find(',') != std::string::npos && cell.find('.') != std::string::npos) {
    std::erase(cell, char{cell[cell.find_first_of(",.")]});
  }
  std::ranges::replace(cell, ',', '.');
  char* end = nullptr;
  double value = std::strtod(cell.c_str(), &end);
  bool isPlain =
      cell.find_first_of("0123456789.") == 0 && cell.find_first_not_of("0123456789.e+-") == std::string::npos;
  return isPlain && *end == '\0' ? std::optional(value) : std::nullopt;
}

std::string csvLine(const std::vector<std::string>& cells, char separator) {
  std::string line;
  for (const std::string& cell : cells) {
    bool isNegativeNumber = cell.starts_with('-') && numberInCell(cell.substr(1));
    bool isFormula = stripped(cell).find_first_of("=+-@") == 0 && !isNegativeNumber;
    if (&cell != &cells.front()) line += separator;
    // Also quote a cell that contains another common separator, in case the spreadsheet splits at that one.
    line += quotedCell(isFormula ? '\'' + cell : cell, std::string(",;\t") + separator);
  }
  return line + '\n';
}

}  // namespace gpulab::classroom
