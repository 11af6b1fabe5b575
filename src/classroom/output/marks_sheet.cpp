#include "classroom/output/marks_sheet.h"

#include <algorithm>
#include <cmath>

#include "base/system/error.h"
#include "classroom/lms/class_list.h"
#include "classroom/output/row_keys.h"

namespace gpulab::classroom {
namespace {

// The format version is a column heading, because spreadsheets preserve headings.
constexpr const char* formatHeading = "format 1";
constexpr double mostPoints = 1e6;

std::string overrideHeading(const std::string& name) { return name + " override"; }
std::string commentHeading(const Question& question) { return question.name + " comment"; }

// A teacher may type +2 or a typographic minus. A spreadsheet may put an apostrophe before the sign, or show -2 as (2).
std::optional<double> signedNumberIn(const std::string& cell) {
  std::string text = lowerCase(cell.substr(cell.starts_with('\'') ? 1 : 0));
  if (text.starts_with('(') && text.ends_with(')')) text = '-' + text.substr(1, text.size() - 2);
  for (std::string_view sign : {"+", "-", "−", "–"}) {
    if (!text.starts_with(sign)) continue;
    std::optional<double> number = numberInCell(stripped(text.substr(sign.size())));
    return number && sign != "+" ? std::optional(-*number) : number;
  }
  return numberInCell(text);
}

size_t headerOfMarks(const Sheet& sheet) {
  for (size_t row = 0; row < sheet.rowCount(); ++row) {
    Headings headings(sheet, row);
    bool isOurs = headings.has("key") && headings.has("adjustment");
    for (size_t column = 0; column < sheet.width(row); ++column) {
      std::vector<std::string> words = wordsOf(sheet.cell(row, column));
      if (words.size() != 2 || words[0] != "format" || !isDigits(words[1])) continue;
      if (words[1] != "1") sheet.fail(row, tr("this gpulab reads format {} only; a newer one may read the file", 1));
      isOurs = true;
    }
    if (isOurs) return row;
  }
  throw Error(
      tr("{} lacks the headings that gpulab gave it, such as `key` and `format 1`; put them back, or move the "
         "file away to get a new one",
         sheet.file().string()));
}

}  // namespace

MarksSheet::MarksSheet(Path file, const Assignment& assignment) : file_(std::move(file)), assignment_(assignment) {
  if (!exists(file_) || is_empty(file_)) return;
  sheet_ = std::make_unique<Sheet>(file_);
  headings_.emplace(*sheet_, headerOfMarks(*sheet_));
  size_t header = headings_->row();
  std::vector<std::string> typed = typedHeadings();
  for (size_t column = 0; column < sheet_->width(header); ++column) {
    std::string heading = sheet_->cell(header, column);
    if (std::ranges::count(typed, squeezed(heading), squeezed) > 0 && headings_->find({heading}) != column)
      sheet_->fail(header, tr("`{}` comes twice", heading));
  }
}

std::vector<std::string> MarksSheet::typedHeadings() const {
  std::vector<std::string> headings;
  for (const Question& question : assignment_.questions)
    headings.insert(headings.end(), {question.name, commentHeading(question)});
  headings.insert(headings.end(), {"adjustment", "comment", "days_late"});
  for (const AssignedLab& assigned : assignment_.labs) headings.push_back(overrideHeading(assigned.lab.name));
  headings.push_back(overrideHeading("total"));
  return headings;
}

bool MarksSheet::hasTypedCells(size_t row) const {
  return std::ranges::any_of(typedHeadings(), [&](auto& heading) { return !headings_->cell(row, heading).empty(); });
}

std::optional<size_t> MarksSheet::ownerOf(size_t row) const {
  std::string label = headings_->cell(row, "student"), key = headings_->cell(row, "key");
  // If a group's submission was graded before its members were known, its row looks like a single student's.
  for (auto [submission, owner] : ownerOfSubmission_) {
    if (isSameTitle(owners_[owner].label, label) && key.find("id:") == std::string::npos) return owner;
  }
  if (!key.empty()) {
    std::optional<size_t> owner = findKey(key, keys_);
    bool namesAnother = owner && owners_[*owner].label != label && owners_[*owner].name != label &&
                        !isSameId(owners_[*owner].label, label) &&
                        std::ranges::count(owners_, label, &Owner::label) > 0;
    if (namesAnother && hasTypedCells(row)) {
      sheet_->fail(row, tr("this row names {}, but has the `key` of {}; correct the name, or empty the key", label,
                           owners_[*owner].label));
    }
    return owner;
  }
  // The teacher has added this row.
  ClassList everyone;
  for (const Owner& owner : owners_)
    everyone.people.push_back({owner.isGroup ? "" : owner.name, {owner.label, owner.id}});
  for (const std::string& given : {headings_->cell(row, "id"), label, headings_->cell(row, "name")}) {
    Indices places = given.empty() ? Indices() : everyone.findById(given);
    if (places.empty()) places = everyone.findByName(given);
    if (places.size() == 1) return places[0];
  }
  return std::nullopt;
}

// An unknown column may be the teacher's own, but it may also be a renamed question or a mistyped heading.
std::vector<std::string> MarksSheet::unknownColumnWarnings() const {
  std::vector<std::string> known = typedHeadings(), warnings;
  known.insert(known.end(), {"student", "name", "id", "group", "key", ""});
  for (size_t column = 0; column < sheet_->width(headings_->row()); ++column) {
    std::string heading = sheet_->cell(headings_->row(), column);
    bool hasNumbers = false;
    for (size_t row = headings_->row() + 1; row < sheet_->rowCount(); ++row)
      hasNumbers = hasNumbers || signedNumberIn(sheet_->cell(row, column));
    if (hasNumbers && std::ranges::count(known, heading.empty() ? "" : squeezed(heading), squeezed) == 0)
      warnings.push_back(
          tr("the numbers under `{}` in marks.csv do not count: the assignment has no such part", heading));
  }
  return warnings;
}

std::vector<std::string> MarksSheet::match(const std::vector<Student>& students) {
  for (const Student& student : students) {
    const Person& person = student.person;
    Owner owner{student.label, person.name, person.ids.empty() ? "" : person.ids[0], person.group, keyOf(student)};
    if (student.sharesWork) {
      auto [group, isNew] = ownerOfSubmission_.emplace(student.submission, owners_.size());
      if (isNew) owners_.push_back({person.group, "", "", person.group, keyOfGroup(person.group), {}, true});
      owner.groupOwner = group->second;
    }
    ownerOfStudent_.push_back(owners_.size());
    owners_.push_back(owner);
  }
  for (const Owner& owner : owners_) keys_.push_back(owner.key);
  if (!sheet_) return {};

  std::vector<std::string> warnings = unknownColumnWarnings();
  for (size_t row = headings_->row() + 1; row < sheet_->rowCount(); ++row) {
    if (squeezed(headings_->cell(row, "key")) == "key") continue;  // Two sheets were pasted together.
    if (std::optional<size_t> owner = ownerOf(row)) {
      owners_[*owner].rows.push_back(row);
    } else if (hasTypedCells(row)) {
      warnings.push_back(tr("{}: `{}` is not one student of this run, so that row's marks are kept but do not count",
                            sheet_->placeOf(row), headings_->cell(row, "student")));
    }
  }
  return warnings;
}

// The owner's row that has something under the heading, or else the group's.
std::optional<size_t> MarksSheet::rowWith(const Owner& owner, const std::string& heading, Marks& marks) const {
  std::optional<size_t> found;
  for (size_t row : owner.rows) {
    std::string text = headings_->cell(row, heading);
    if (text.empty() || text == "-") continue;
    if (found && text != headings_->cell(*found, heading)) {
      marks.faults.push_back(
          tr("{} and {} differ under `{}`; empty one of them", sheet_->placeOf(*found), sheet_->placeOf(row), heading));
    }
    found = row;
  }
  return found || !owner.groupOwner ? found : rowWith(owners_[*owner.groupOwner], heading, marks);
}

Marks MarksSheet::marksOf(const Owner& owner) const {
  Marks marks;
  auto text = [&](const std::string& heading) {
    std::optional<size_t> row = rowWith(owner, heading, marks);
    return row ? headings_->cell(*row, heading) : "";
  };
  auto number = [&](const std::string& heading, double least, double most, bool isWhole = false) {
    std::optional<size_t> row = rowWith(owner, heading, marks);
    std::optional<double> value = row ? signedNumberIn(headings_->cell(*row, heading)) : std::nullopt;
    // Allow for rounding: a lab's points may have more decimals than the teacher is shown.
    if (!row || (value >= least && value <= most + 0.005 && (!isWhole || *value == std::floor(*value)))) return value;
    std::string wanted = isWhole     ? tr("a whole number of days")
                         : least < 0 ? tr("a number of points, such as 2 or -1.5")
                                     : tr("a number from 0 to {}", pointsText(most));
    marks.faults.push_back(
        tr("{}: `{}` under `{}` must be {}", sheet_->placeOf(*row), headings_->cell(*row, heading), heading, wanted));
    return std::optional<double>();
  };
  for (const Question& question : assignment_.questions)
    marks.questions.push_back({number(question.name, 0, question.points), text(commentHeading(question))});
  marks.adjustment = number("adjustment", -mostPoints, mostPoints);
  marks.comment = text("comment");
  if (std::optional<double> days = number("days_late", 0, 1000, true)) marks.daysLate = static_cast<int>(*days);
  for (size_t lab = 0; lab < assignment_.labs.size(); ++lab) {
    const AssignedLab& assigned = assignment_.labs[lab];
    if (auto points = number(overrideHeading(assigned.lab.name), 0, assigned.points)) marks.labs[lab] = *points;
  }
  marks.total = number(overrideHeading("total"), 0, mostPoints);
  return marks;
}

Marks MarksSheet::marksOf(size_t student) const { return marksOf(owners_[ownerOfStudent_.at(student)]); }
Marks MarksSheet::marksOfGroup(size_t submission) const { return marksOf(owners_[ownerOfSubmission_.at(submission)]); }

void MarksSheet::complete() const {
  std::vector<std::string> wanted = {"student", "name", "id"}, headings, added;
  if (!ownerOfSubmission_.empty()) wanted.emplace_back("group");
  std::ranges::copy(typedHeadings(), std::back_inserter(wanted));
  wanted.insert(wanted.end(), {"key", formatHeading});
  std::ranges::copy_if(wanted, std::back_inserter(added), [&](auto& each) { return !sheet_ || !headings_->has(each); });

  // New columns go beyond every cell, even those that the teacher typed under no heading.
  size_t width = 0;
  for (size_t row = 0; sheet_ && row < sheet_->rowCount(); ++row) width = std::max(width, sheet_->width(row));
  for (size_t column = 0; column < width; ++column) headings.push_back(sheet_->cell(headings_->row(), column));
  headings.insert(headings.end(), added.begin(), added.end());

  std::vector<std::vector<std::string>> rows;
  for (const Owner& owner : owners_) {
    if (!owner.rows.empty()) continue;
    std::map<std::string, std::string> cells = {
        {"student", owner.label}, {"name", owner.name}, {"id", owner.id}, {"group", owner.group}, {"key", owner.key}};
    std::vector<std::string>& row = rows.emplace_back();
    for (const std::string& heading : headings) row.push_back(cells[squeezed(heading)]);
  }
  if (sheet_) {
    if (!added.empty() || !rows.empty()) writeFile(file_, sheet_->withMore(headings_->row(), width, added, rows));
    return;
  }
  std::string text = csvLine(headings);
  for (const std::vector<std::string>& row : rows) text += csvLine(row);
  // The byte order mark makes Excel save the file as UTF-8, which can hold any comment.
  writeFile(file_, "\uFEFF" + text);
}

std::vector<std::string> reasonsForNoTotal(const Student& student, const Assignment& assignment) {
  std::vector<std::string> reasons = student.marks.faults;
  if (student.marks.total) return reasons;
  if (!student.ownerDoubt.empty()) {
    reasons.push_back(tr("{}. To give a grade anyway, type it under `total override` in the student's row of marks.csv",
                         student.ownerDoubt));
  }
  if (!student.lateness.penaltyPercent) {
    reasons.push_back(
        student.handIn.draftStatus.empty()
            ? tr("{}. Give the time in a roster's `submitted` column, or type the days under `days_late` "
                 "in marks.csv",
                 student.lateness.doubt)
            : tr("{}. To accept it, type its late days, or 0, under `days_late` in marks.csv", student.lateness.doubt));
  }
  for (size_t lab = 0; lab < student.scores.size(); ++lab) {
    if (student.scores[lab].points || student.scores[lab].isOurFault) continue;
    const std::string& name = assignment.labs[lab].lab.name;
    reasons.push_back(tr("{}: to settle it, type its points under `{}` in marks.csv", name, overrideHeading(name)));
  }
  return reasons;
}

std::vector<std::string> unmarkedQuestions(const Student& student, const Assignment& assignment) {
  std::vector<std::string> names;
  for (size_t i = 0; student.handedIn && !student.marks.total && i < student.marks.questions.size(); ++i) {
    if (!student.marks.questions[i].points) names.push_back(assignment.questions[i].name);
  }
  return names;
}

}  // namespace gpulab::classroom
