// Canvas: the names in its download, its gradebook and group exports, and what it imports.
#include <algorithm>
#include <regex>

#include "base/language/language.h"
#include "classroom/lms/lms.h"

namespace gpulab::classroom {
namespace {

// A file is named <name>[_LATE]_<user>_<attachment>_<file>. A group's name may end in _1, and a file's name may start
// with 1_. So there can be a second way to parse it, in which the first number is part of <name>.
std::vector<ParsedName> readingsOf(const std::string& name) {
  static const std::regex pattern(
      R"((.*?)_(LATE_|late_)?(\d+|anon_[A-Za-z0-9]{5})_(?:(\d{1,18})_(.+)|((?:text|link)\.html)))");
  std::string whole = name.starts_with("anon_") || name.starts_with("LATE_anon_") ? '_' + name : name;
  std::vector<ParsedName> readings;
  std::smatch found;
  auto add = [&](const std::string& owner) {
    readings.push_back({{owner, &canvasLms, found[3], found[2].matched ? LateMark::late : LateMark::onTime},
                        found[4].matched ? found[5] : found[6],
                        found[4].matched ? std::stoull(found[4]) : 0});
  };
  if (!std::regex_match(whole, found, pattern)) return {};
  add(found.length(1) > 0 ? found[1] : found[3]);
  if (found[2].matched || !isDigits(found.str(3))) return readings;
  auto afterNumber = found[3].second;
  if (std::regex_match(afterNumber, whole.cend(), found, pattern) && found.length(1) == 0)
    add(std::string(whole.cbegin(), afterNumber));
  return readings;
}

bool isCanvasUser(const Person& person, const Sender& sender) { return isSameId(person.lmsId, sender.lmsId); }

// Chooses between the two ways to parse a name. It uses the gradebook, or else the other names in the download.
class CanvasNames {
 public:
  CanvasNames(const std::set<std::string>& names, const ClassList* own) : own_(own) {
    for (const std::string& name : names) {
      std::vector<ParsedName> readings = readingsOf(name);
      if (readings.empty()) continue;
      const Sender& first = readings[0].sender;
      namesByFirstId_[first.lmsId].insert(first.name);
      if (readings.size() == 1) sureSenders_.emplace(first.name, first.lmsId);
      if (readings.size() == 2) secondIdsByName_[readings[1].sender.name].insert(readings[1].sender.lmsId);
      readings_[name] = std::move(readings);
    }
  }

  Claims claims() const {
    Claims claims;
    std::map<std::string, std::set<std::string>> namesById;
    for (const auto& [name, readings] : readings_) {
      bool isGroup = readings.size() == 2 && isSecondMeant(readings[0].sender, readings[1].sender);
      const Sender& sender = (claims[name] = readings[isGroup ? 1 : 0]).sender;
      namesById[sender.lmsId].insert(sender.name);
    }
    // A Canvas user ID has only one name. So ann_2026_10_final.zip and bob_2026_10_final.zip did not come from Canvas.
    std::erase_if(claims, [&](const auto& entry) { return namesById[entry.second.sender.lmsId].size() > 1; });
    return claims;
  }

 private:
  bool isSecondMeant(const Sender& first, const Sender& second) const {
    constexpr size_t mostDigitsOfAGroup = 2;
    if (own_ != nullptr) {
      Indices firsts = own_->find(first);
      if (own_->find(second).empty() != firsts.empty()) return firsts.empty();
      if (!firsts.empty()) return std::ranges::count(own_->findByName(first.name), firsts[0]) == 0;
    }
    if (sureSenders_.contains({first.name, first.lmsId}) || secondIdsByName_.at(second.name).size() > 1) return false;
    return namesByFirstId_.at(first.lmsId).size() > 1 || first.lmsId.size() <= mostDigitsOfAGroup;
  }

  const ClassList* own_;
  std::map<std::string, std::vector<ParsedName>> readings_;
  std::set<std::pair<std::string, std::string>> sureSenders_;
  std::map<std::string, std::set<std::string>> namesByFirstId_, secondIdsByName_;
};

// Returns "Week 3" for "Week 3 (4711)".
std::optional<std::string> assignmentTitleIn(const std::string& heading) {
  size_t open = heading.rfind('(');
  if (open == std::string::npos || !heading.ends_with(')')) return std::nullopt;
  if (!isDigits(heading.substr(open + 1, heading.size() - open - 2))) return std::nullopt;
  return stripped(heading.substr(0, open));
}

std::vector<GradeColumn> assignmentColumns(const Sheet& sheet, size_t header, std::optional<size_t> pointsRow) {
  std::vector<GradeColumn> columns;
  for (size_t column = 0; column < sheet.width(header); ++column) {
    if (std::optional<std::string> title = assignmentTitleIn(sheet.cell(header, column)))
      columns.push_back({column, sheet.cell(header, column), title, pointsRow ? sheet.cell(*pointsRow, column) : ""});
  }
  return columns;
}

// Returns nothing for a row that is not a student's.
std::optional<Person> canvasPerson(const Headings& headings, size_t row, const std::string& name,
                                   const char* userHeading, const std::vector<const char*>& idHeadings) {
  Person person{.name = name, .lms = &canvasLms, .lmsId = headings.cell(row, userHeading), .row = row};
  if (person.lmsId.empty() || squeezed(person.lmsId) == squeezed(userHeading)) return std::nullopt;
  if (!isDigits(person.lmsId)) {
    headings.sheet().fail(
        row, tr("`{}` is not one of Canvas's IDs; a spreadsheet may have changed it, so export the file again",
                person.lmsId));
  }
  if (squeezed(name) == "studenttest" || squeezed(name) == "teststudent") return std::nullopt;
  for (const char* heading : idHeadings) {
    if (std::string id = headings.cell(row, heading); !id.empty()) person.ids.push_back(id);
  }
  return person;
}

std::string studentNameIn(const Headings& headings, size_t row) {
  if (!headings.has("LastName")) return headings.cell(row, "Student");
  return headings.cell(row, "LastName") + ", " + headings.cell(row, "FirstName");
}

Layout gradebookExport(const Headings& headings) {
  const Sheet& sheet = headings.sheet();
  Layout layout{.list = {.lms = &canvasLms}, .header = headings.row()};
  for (size_t row = headings.row() + 1; row < sheet.rowCount(); ++row) {
    // A row with the posting policies may come before the row with the points, and has no name.
    bool hasName = !headings.cell(row, headings.has("LastName") ? "LastName" : "Student").empty();
    if (headings.cell(row, "ID").empty() && hasName && layout.list.people.empty()) layout.pointsRow = row;
    std::optional<Person> person =
        canvasPerson(headings, row, studentNameIn(headings, row), "ID", {"SIS User ID", "ID", "SIS Login ID"});
    if (person) layout.list.people.push_back(*person);
  }
  layout.gradeColumns = assignmentColumns(sheet, headings.row(), layout.pointsRow);
  layout.whyNoColumn = tr("it has no assignment's column; publish the assignment, and export the gradebook again");
  return layout;
}

Layout groupExport(const Headings& headings) {
  Layout layout{.list = {.lms = &canvasLms}, .whyNoColumn = tr("it is Canvas's list of groups; give it with --roster")};
  for (size_t row = headings.row() + 1; row < headings.sheet().rowCount(); ++row) {
    std::optional<Person> person = canvasPerson(headings, row, headings.cell(row, "name"), "canvas_user_id",
                                                {"user_id", "canvas_user_id", "login_id"});
    if (!person) continue;
    person->group = headings.cell(row, "group_name");
    person->submitted = headings.cell(row, "submitted");
    layout.list.people.push_back(*person);
  }
  return layout;
}

std::optional<Layout> readCanvasSheet(const Sheet& sheet) {
  for (size_t row = 0; row < sheet.rowCount(); ++row) {
    Headings headings(sheet, row);
    if (headings.has("canvas_user_id") && headings.has("group_name")) return groupExport(headings);
    // A teacher's own roster may well be "Student,ID,Section", with IDs that are not Canvas's.
    if ((headings.has("Student") || headings.has("LastName")) && headings.has("ID") &&
        (headings.has("SIS Login ID") || !assignmentColumns(sheet, row, std::nullopt).empty())) {
      return gradebookExport(headings);
    }
  }
  return std::nullopt;
}

// On import, Canvas takes every cell as the new mark, even an empty one. So we write only our own cells: any other
// could undo a mark that was given after the export. Canvas reads only UTF-8, and needs these columns in this order.
std::string canvasGradesFile(const Sheet& sheet, const Layout& layout, size_t column, const GradesByRow& grades) {
  Headings headings(sheet, layout.header);
  std::vector<std::string> identifying = {"Student", "ID"};
  if (headings.has("SIS User ID") && headings.has("SIS Login ID")) identifying.emplace_back("SIS User ID");
  if (headings.has("SIS Login ID")) identifying.emplace_back("SIS Login ID");
  identifying.emplace_back("Section");

  std::string text = sheet.encoding().byteOrderMark.empty() ? "" : "\uFEFF";
  auto addLine = [&](std::vector<std::string> cells, const std::string& last) {
    cells.resize(identifying.size());
    cells.push_back(last);
    text += csvLine(cells, sheet.separator() == ';' ? ';' : ',');
  };
  addLine(identifying, sheet.cell(layout.header, column));
  if (layout.pointsRow) addLine({"    Points Possible"}, sheet.cell(*layout.pointsRow, column));
  for (const auto& [row, grade] : grades) {
    std::vector<std::string> cells = {studentNameIn(headings, row)};
    for (size_t i = 1; i < identifying.size(); ++i) cells.push_back(headings.cell(row, identifying[i]));
    addLine(cells, grade);
  }
  return text;
}

// Canvas attaches the feedback to a comment, and renames it after the upload whose ID is in the file name. The student
// must be able to open it under that name, so we prefer an upload that is text, and then a zip.
std::optional<std::string> canvasFeedbackName(const Student& student) {
  static const std::regex textName(R"(.*\.(cu|cuh|hip|cpp|h|md|txt))");
  const Sender& sender = student.sender;
  if (sender.attachments.empty()) return std::nullopt;
  auto isZip = [](const Attachment& attachment) { return lowerCase(attachment.name).ends_with(".zip"); };
  const Attachment& best = *std::ranges::max_element(sender.attachments, {}, [&](const Attachment& attachment) {
    return std::pair(std::regex_match(lowerCase(attachment.name), textName), isZip(attachment));
  });
  // Canvas takes the first two numbers of the name for the user and the upload.
  std::string owner = std::ranges::any_of(wordsOf(sender.name), isDigits) ? "submission_" : sender.name + '_';
  return fmt::format("{}{}_{}_feedback.{}", isDigits(sender.lmsId) ? owner : "", sender.lmsId, best.number,
                     isZip(best) ? "zip" : "txt");
}

}  // namespace

const Lms canvasLms = {
    .name = "Canvas",
    .readNames = [](const std::set<std::string>& names,
                    const ClassList* own) { return CanvasNames(names, own).claims(); },
    .hasUnmistakableNames = false,
    .idsAreSiteWide = true,
    .readSheet = readCanvasSheet,
    .isSender = isCanvasUser,
    .gradesFile = canvasGradesFile,
    .takesExtraCredit = true,
    .feedbackName = canvasFeedbackName,
    .hasGroupRepresentatives = true,
    .howToUploadGrades = translatable("In Canvas's gradebook, choose Import, and give it gradebook.csv."),
    .howToUploadFeedback = translatable("On the assignment's page in Canvas, choose Re-Upload Submissions, and give it "
                                        "feedback-upload.zip. Each upload "
                                        "adds a comment."),
    .ownLatePolicy = translatable(
        "If Canvas has a late policy of its own, take [late] out of the assignment file, or students pay twice.")};

}  // namespace gpulab::classroom
