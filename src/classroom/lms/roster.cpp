#include "classroom/lms/roster.h"

#include <algorithm>

#include "base/language/language.h"
#include "base/system/error.h"
#include "classroom/lms/lms.h"

namespace gpulab::classroom {
namespace {

// Headings in the form that squeezed() returns, in order of preference.
using HeadingList = std::vector<std::string>;
const HeadingList idHeadings = {
    "studentid", "studentnumber", "studentno",      "idnumber",     "sisuserid", "sid",   "id",
    "学号",      "學號",          "matrikelnummer", "canvasid",     "userid",    "login", "username",
    "netid",     "用户名",        "email",          "emailaddress", "mail",      "邮箱",  "电子邮件"};
const HeadingList nameHeadings = {"name", "fullname", "studentname", "student", "姓名", "学生", "学生姓名"};
const HeadingList givenHeadings = {"firstname", "givenname", "名"};
const HeadingList familyHeadings = {"lastname", "familyname", "surname", "姓"};
const HeadingList timeHeadings = {"submitted", "submittedat", "submissiontime", "提交时间"};
const HeadingList groupHeadings = {"team", "teamname", "group", "groupname", "小组", "分组", "组别", "组号"};

std::vector<size_t> columnsHeaded(const Sheet& sheet, size_t row, const HeadingList& headings) {
  std::vector<size_t> columns;
  for (const std::string& heading : headings) {
    for (size_t column = 0; column < sheet.width(row); ++column) {
      if (squeezed(sheet.cell(row, column)) == heading) columns.push_back(column);
    }
  }
  return columns;
}

// Excel shows a long ID as 2.02301E+11, and saves what it shows.
bool isRoundedId(const std::string& id) {
  size_t exponent = lowerCase(id).find("e+");
  return exponent != std::string::npos && numberInCell(id.substr(0, exponent));
}

// Students who work alone must not be put into a group called "none".
bool meansNoGroup(const std::string& cell) {
  static const std::vector<std::string> words = {"", "0", "na", "no", "none", "null", "alone", "solo", "无", "个人"};
  return std::ranges::count(words, squeezed(cell)) > 0;
}

ClassList readRosterRows(const Sheet& sheet, size_t header) {
  auto columns = [&](const HeadingList& headings) { return columnsHeaded(sheet, header, headings); };
  std::vector<size_t> ids = columns(idHeadings), names = columns(nameHeadings), given = columns(givenHeadings),
                      family = columns(familyHeadings), times = columns(timeHeadings), groups = columns(groupHeadings);
  ClassList list;
  std::map<std::string, std::string> nameById;
  for (size_t row = header + 1; row < sheet.rowCount(); ++row) {
    auto first = [&](const std::vector<size_t>& among) { return among.empty() ? "" : sheet.cell(row, among[0]); };
    Person person{.name = names.empty() ? stripped(first(given) + ' ' + first(family)) : first(names),
                  .group = meansNoGroup(first(groups)) ? "" : first(groups),
                  .row = row,
                  .submitted = first(times)};
    for (size_t column : ids) {
      std::string id = sheet.cell(row, column);
      if (isRoundedId(id)) {
        sheet.fail(row, tr("a spreadsheet has rounded an ID to {}; format that column as text, and save it again", id));
      }
      if (id.ends_with(".0") && isDigits(id.substr(0, id.size() - 2))) id.resize(id.size() - 2);
      if (!id.empty()) person.ids.push_back(id);
    }
    if (wordsOf(person.name).empty() && (person.ids.empty() || wordsOf(person.ids[0]).empty())) continue;
    // A repeated header row: two lists were pasted together.
    if (!ids.empty() && first(ids) == sheet.cell(header, ids[0])) continue;
    if (!person.ids.empty()) {
      auto [earlier, isNew] = nameById.emplace(person.ids[0], person.name);
      if (earlier->second != person.name) {
        sheet.fail(row, tr("{} and {} have the same ID, {}", earlier->second, person.name, person.ids[0]));
      }
      if (!isNew) continue;
    }
    list.people.push_back(person);
  }
  if (list.people.empty()) sheet.fail(header, tr("there are no students under these headings"));
  return list;
}

}  // namespace

ClassList loadRoster(const Path& file) {
  Sheet sheet(file);
  if (std::optional<Layout> layout = exportLayout(sheet)) return layout->list;
  // The header is the row with the most known headings, because a title row above it may also contain "Name".
  size_t header = 0, most = 0;
  for (size_t row = 0; row < sheet.rowCount(); ++row) {
    size_t count = 0;
    for (const HeadingList* kind : {&idHeadings, &nameHeadings, &familyHeadings})
      count += columnsHeaded(sheet, row, *kind).size();
    if (count > most) std::tie(header, most) = std::pair(row, count);
  }
  if (most > 0) return readRosterRows(sheet, header);
  throw Error(tr("{} has no row of headings; it needs a column `id`, `name` or `email`", file.string()));
}

}  // namespace gpulab::classroom
