// Moodle: the names in its download, its grading worksheet, and what it imports.
//
// A worksheet is in the teacher's language. A column whose heading is not known here is found by Moodle's order:
// identifier, name, IDs, status, [open from, due date, cut-off], [group], [marker], grade, maximum grade, [workflow],
// whether the grade can change, time of submission.
#include <algorithm>
#include <functional>
#include <regex>

#include "base/language/language.h"
#include "classroom/lms/lms.h"

namespace gpulab::classroom {
namespace {

// <name>_<number>_assignsubmission_<plugin>[_<file>]. The default group has no number.
Claims readMoodleNames(const std::set<std::string>& names, const ClassList* /*own*/) {
  static const std::regex pattern(R"((.*?)(?:_(\d+))?_assignsubmission_[a-z]+_?(.*))");
  Claims claims;
  for (const std::string& name : names) {
    if (std::smatch found; std::regex_match(name, found, pattern))
      claims[name] = {{found[1], &moodleLms, found[2]}, found[3]};
  }
  return claims;
}

// A group's folder has a number too, which may equal a participant's, so the names must agree as well. With blind
// marking, the folder has "Participant" for a name.
bool isParticipant(const Person& person, const Sender& sender) {
  if (!isSameId(person.lmsId, sender.lmsId)) return false;
  std::string letters = squeezed(sender.name);
  auto isInName = [&](const std::string& word) { return letters.find(word) != std::string::npos; };
  return std::ranges::all_of(wordsOf(person.name), isInName) ||
         std::ranges::any_of(person.ids, [&](auto& id) { return squeezed(id) == letters + sender.lmsId; });
}

// In English, Chinese, German, French, Spanish, Portuguese, Italian and Dutch.
using Wordings = std::vector<std::string>;
const Wordings identifierHeadings = {"Identifier",    "标识符",         "Identifiant",
                                     "Identificador", "Identificativo", "Identificatie"};
const Wordings fullNameHeadings = {"Full name",     "全名", "Vollständiger Name", "Nom complet", "Nombre completo",
                                   "Nome completo", "Nome", "Volledige naam"};
const Wordings statusHeadings = {"Status", "状态", "Statut", "Estado", "Stato"};
const Wordings dueHeadings = {"Due date",        "到期日期",         "Fälligkeitsdatum",
                              "Date limite",     "Fecha de entrega", "Data limite para submeter trabalhos",
                              "Data de entrega", "Termine consegne", "Uiterste inleverdatum"};
const Wordings teamHeadings = {"Group", "小组", "群组", "Gruppe", "Groupe", "Grupo", "Gruppo", "Groep"};
const Wordings gradeHeadings = {"Grade",        "成绩",      "Bewertung",   "Note",
                                "Calificación", "Avaliação", "Valutazione", "Cijfer"};
const Wordings maximumHeadings = {"Maximum grade",       "最高分",      "Bestwertung",         "Note maximale",
                                  "Calificación máxima", "Nota máxima", "Valutazione massima", "Maximaal cijfer"};
const Wordings submittedHeadings = {"Last modified (submission)",    "上次修改（作业）",
                                    "Zuletzt geändert (Abgabe)",     "Dernière modification (travail remis)",
                                    "Última modificación (entrega)", "Última atualização (submissão)",
                                    "Ultima modifica (consegna)",    "Laatst gewijzigd (inzending)"};
const Wordings reopenedStatuses = {"Reopened",  "重新开启", "已开启重交", "Erneut geöffnet", "Rouvert",
                                   "Reabierto", "Reaberta", "Reaberto",   "Riaperto",        "Heropend"};

// Splits "Participant 17" into "participant" and "17". Some languages put no space between them.
std::pair<std::string, std::string> splitIdentifier(const std::string& cell) {
  size_t digits = cell.find_last_not_of("0123456789") + 1;
  return {squeezed(cell.substr(0, digits)), cell.substr(digits)};
}

bool hasDate(const std::string& text) {
  static const std::regex yearOrClock(R"(\d{4}|\d:\d\d)");
  return std::regex_search(text, yearOrClock);
}

// "Submitted for grading - 2 days late - Graded - Extension granted until: <date>". Only the first part is always
// there.
std::vector<std::string> partsOfStatus(const std::string& status) {
  static const std::regex dash(R"(\s+-(?=\s|$))");
  std::vector<std::string> parts(std::sregex_token_iterator(status.begin(), status.end(), dash, -1), {});
  for (std::string& part : parts) part = stripped(part);
  if (parts.empty()) parts.emplace_back();
  return parts;
}

// The language packs all write a draft as "Draft (not submitted)", and have brackets in no other status.
bool isDraft(const std::string& state) { return lowerCase(state).ends_with(')'); }

void readStatus(const std::string& status, Person& person) {
  std::vector<std::string> parts = partsOfStatus(status);
  if (isDraft(parts[0]) || std::ranges::count(reopenedStatuses, squeezed(parts[0]), squeezed) > 0)
    person.handIn.draftStatus = parts[0];
  bool isLate = false;
  for (const std::string& part : parts) {
    if (hasDate(part)) person.extension = part;
    isLate = isLate || (!hasDate(part) && part.find_first_of("0123456789") != std::string::npos);
  }
  if (hasDate(person.submitted)) person.handIn.mark = isLate ? LateMark::late : LateMark::onTime;
}

class Worksheet {
 public:
  explicit Worksheet(const Sheet& sheet) : sheet_(sheet) {
    for (size_t row = 0; row < sheet.rowCount() && rows_.empty(); ++row) {
      if (Column column = Headings(sheet, row).find(identifierHeadings)) findRows(row, *column);
    }
    if (!rows_.empty()) return;
    findRows(0, 0);
    if (!rows_.empty()) header_ = rows_[0] - 1;
  }

  std::optional<Layout> layout() {
    if (rows_.empty() || !findGradeAndTime()) return std::nullopt;
    findPersonalColumns();
    Layout layout{.list = {.lms = &moodleLms, .groupsNeedProof = true},
                  .whyNoColumn = tr("it has no maximum grade; in Moodle, set the assignment's grade type to points")};
    if (grade_ && maximum_)
      layout.gradeColumns = {{*grade_, cell(header_, grade_), std::nullopt, cell(rows_[0], maximum_)}};
    for (size_t row : rows_) layout.list.people.push_back(personIn(row));
    return layout;
  }

 private:
  using Column = std::optional<size_t>;

  // Finds the students' rows: those whose identifiers have the most common word before the number.
  void findRows(size_t header, size_t column) {
    std::map<std::string, std::vector<size_t>> rowsByWord;
    for (size_t row = header + 1; row < sheet_.rowCount(); ++row) {
      auto [word, number] = splitIdentifier(sheet_.cell(row, column));
      if (!word.empty() && !number.empty() && sheet_.filledCells(row) > 1) rowsByWord[word].push_back(row);
    }
    for (const auto& entry : rowsByWord) {
      if (entry.second.size() > rows_.size()) rows_ = entry.second;
    }
    identifier_ = column;
    header_ = header;
  }

  std::string cell(size_t row, Column column) const { return column ? sheet_.cell(row, *column) : ""; }
  Column headed(const Wordings& headings) const { return Headings(sheet_, header_).find(headings); }

  bool allCells(size_t column, const std::function<bool(const std::string&)>& holds) const {
    return std::ranges::all_of(rows_, [&](size_t row) { return holds(sheet_.cell(row, column)); });
  }

  // The column of maximum grades has the same number in every row. The column before it has grades or is empty, and the
  // column after it has words.
  Column maximumByContent() const {
    for (size_t column = sheet_.width(header_); column-- > 3;) {
      std::optional<double> most = numberInCell(sheet_.cell(rows_[0], column));
      auto isGrade = [&](const std::string& text) {
        return text.empty() || text == "-" || numberInCell(text).value_or(*most + 1) <= *most;
      };
      if (most > 0.0 && allCells(column, [&](auto& text) { return numberInCell(text) == most; }) &&
          allCells(column - 1, isGrade) &&
          allCells(column + 1, [](auto& text) { return !text.empty() && !numberInCell(text); })) {
        return column;
      }
    }
    return std::nullopt;
  }

  // Returns whether the sheet is a worksheet.
  bool findGradeAndTime() {
    grade_ = headed(gradeHeadings);
    maximum_ = headed(maximumHeadings);
    submitted_ = headed(submittedHeadings);
    if (submitted_ && grade_ && (maximum_ || !maximumByContent())) return true;

    bool isKnownByHeadings = submitted_ || (grade_ && maximum_);
    if (!maximum_) maximum_ = maximumByContent();
    bool isInOrder = identifier_ == 0 && maximum_ > 0U && grade_.value_or(*maximum_ - 1) == *maximum_ - 1;
    for (size_t column = maximum_.value_or(0) + 1; isInOrder && !submitted_ && column < sheet_.width(header_);
         ++column) {
      if (allCells(column, [](auto& text) { return text.ends_with('-') || hasDate(text); })) submitted_ = column;
    }
    if (isInOrder && submitted_) {
      grade_ = *maximum_ - 1;
      return true;
    }
    if (!isKnownByHeadings) return false;
    sheet_.fail(header_, tr("columns of this worksheet are missing, or not in Moodle's order; download it again"));
  }

  bool hasOnlyDates(size_t column) const {
    return column < *grade_ && column != submitted_ &&
           allCells(column, [](auto& text) { return text.empty() || (hasDate(text) && wordsOf(text).size() > 3); });
  }

  // Finds the status column. A department or a city may come before it, and a group after it. We rank the columns by
  // three signs, strongest first: date columns follow it; some cell has several parts or says draft; and its text
  // differs between rows with and without a submission time.
  Column statusByContent() const {
    Column best;
    std::array<bool, 3> bestSigns{};
    for (size_t column = *grade_ > 2 ? 2 : 1; column < *grade_; ++column) {
      if (!allCells(column, [](auto& text) { return !text.empty() && !isId(partsOfStatus(text)[0]); })) continue;
      if (hasOnlyDates(column)) continue;
      std::array<std::set<std::string>, 2> byTime;
      for (size_t row : rows_) byTime[hasDate(cell(row, submitted_)) ? 1 : 0].insert(cell(row, column));
      std::array signs = {
          hasOnlyDates(column + 1) && hasOnlyDates(column + 2) && hasOnlyDates(column + 3),
          !allCells(column, [](auto& text) { return partsOfStatus(text)[0] == text && !isDraft(text); }),
          byTime[0].size() == 1 && !byTime[1].contains(*byTime[0].begin())};
      if (!best || signs > bestSigns) std::tie(best, bestSigns) = std::pair(column, signs);
    }
    return best;
  }

  void findPersonalColumns() {
    status_ = headed(statusHeadings);
    if (!status_) status_ = statusByContent();
    name_ = headed(fullNameHeadings);
    if (!name_ && identifier_ == 0 && status_.value_or(*grade_) > 1) name_ = 1;  // Blind marking has no name column.
    due_ = headed(dueHeadings);
    team_ = headed(teamHeadings);
    if (!status_ || *status_ > *grade_) return;

    size_t next = *status_ + 1;
    while (hasOnlyDates(next)) ++next;
    if (!due_ && next - *status_ > 3) due_ = *status_ + 2;
    if (!team_ && next < *grade_ && identifier_ == 0 && name_ < status_) team_ = next;
    for (size_t column = *status_ + 1; !due_ && column < next; ++column) {
      if (allCells(column, std::mem_fn(&std::string::empty))) continue;
      sheet_.fail(header_,
                  tr("cannot tell whether `{}` is the due date, as Moodle's other columns of dates are missing; "
                     "download the worksheet again",
                     cell(header_, column)));
    }
  }

  static bool isId(const std::string& text) {
    auto isPlain = [](unsigned char byte) { return byte > ' ' && byte < 0x80; };
    return text.find_first_of("@0123456789") != std::string::npos && std::ranges::all_of(text, isPlain);
  }

  Person personIn(size_t row) const {
    Person person{.name = cell(row, name_),
                  .lms = &moodleLms,
                  .lmsId = splitIdentifier(cell(row, identifier_)).second,
                  .group = cell(row, team_),
                  .row = row,
                  .submitted = cell(row, submitted_),
                  .due = hasDate(cell(row, due_)) ? cell(row, due_) : ""};
    for (size_t column = 0; column < sheet_.width(header_); ++column) {
      std::string heading = squeezed(cell(header_, column));
      bool isIdentity = heading == "idnumber" || heading == "emailaddress" ||
                        (identifier_ == 0 && column > 1 && column < std::min(status_.value_or(*grade_), *grade_));
      bool hasOtherUse = column == team_ || column == maximum_ || column == name_;
      if (isIdentity && !hasOtherUse && isId(cell(row, column))) person.ids.push_back(cell(row, column));
    }
    person.ids.push_back(cell(row, identifier_));
    if (status_) readStatus(cell(row, status_), person);
    return person;
  }

  const Sheet& sheet_;
  std::vector<size_t> rows_;
  size_t header_ = 0, identifier_ = 0;
  Column name_, status_, due_, team_, grade_, maximum_, submitted_;
};

// Moodle takes the participant from the second of the name's parts, which underscores separate.
std::optional<std::string> moodleFeedbackName(const Student& student) {
  bool isListed = student.person.lms == &moodleLms;
  std::string participant = isListed ? student.person.lmsId : student.sender.lmsId;
  if (participant.empty() || (student.sharesWork && !isListed)) return std::nullopt;
  std::string name = student.sharesWork ? student.label : student.sender.name;
  std::ranges::replace_if(
      name, [](char letter) { return letter == '_' || letter == '/' || letter == '\\'; }, ' ');
  return fmt::format("{}_{}_assignsubmission_file_/feedback.txt", name, participant);
}

}  // namespace

const Lms moodleLms = {
    .name = "Moodle",
    .readNames = readMoodleNames,
    .hasUnmistakableNames = true,
    .idsAreSiteWide = false,
    .readSheet = [](const Sheet& sheet) { return Worksheet(sheet).layout(); },
    .isSender = isParticipant,
    // Moodle needs its own headings back, and ignores empty and unchanged grades.
    .gradesFile = [](const Sheet& sheet, const Layout& /*layout*/, size_t column,
                     const GradesByRow& grades) { return sheet.withCells(column, grades); },
    .takesExtraCredit = false,
    .feedbackName = moodleFeedbackName,
    .hasGroupRepresentatives = false,
    .howToUploadGrades = translatable("In Moodle, choose Upload grading worksheet, and give it gradebook.csv. Moodle "
                                      "skips rows that were graded after "
                                      "the worksheet was made, unless you tick the box that allows updating them."),
    .howToUploadFeedback =
        translatable("After the grades, upload feedback-upload.zip to Moodle as feedback files in a zip. For a group "
                     "assignment, the zip is right only if gpulab had the worksheet."),
    .ownLatePolicy = translatable("Moodle 5 can deduct for lateness itself. If its grade penalties are on, take [late] "
                                  "out of the assignment file, or students pay twice.")};

}  // namespace gpulab::classroom
