#include "classroom/lms/class_list.h"

#include <algorithm>
#include <functional>

#include "base/text/words.h"

namespace gpulab::classroom {
namespace {

// A spreadsheet drops the zeros of 00123.
std::string looseId(const std::string& id) {
  std::string lower = lowerCase(id);
  return isDigits(lower) ? lower.substr(std::min(lower.find_first_not_of('0'), lower.size() - 1))
                         : lower.substr(0, lower.find('@'));
}

// What could be an ID within a name such as "Jane Doe (s1234)" or "2023001张三".
std::vector<std::string> idsWithin(const std::string& text) {
  constexpr size_t fewestDigits = 3;
  std::string ascii = text;
  std::ranges::replace_if(
      ascii, [](unsigned char byte) { return byte >= 0x80; }, ' ');
  std::vector<std::string> ids;
  for (const std::string& word : wordsOf(ascii)) {
    auto digits = std::ranges::count_if(word, [](char c) { return c >= '0' && c <= '9'; });
    if (static_cast<size_t>(digits) >= fewestDigits) ids.push_back(looseId(word));
  }
  return ids;
}

// With the family name first or last, and with or without spaces: Canvas makes "doejane" of "Jane Doe".
bool isSameName(const std::string& name, const std::string& letters) {
  std::string own = squeezed(name);
  if (own.empty() || own.size() != letters.size()) return false;
  for (const std::string& word : wordsOf(name)) {
    if (own == letters) return true;
    own.erase(0, word.size()).append(word);
  }
  return false;
}

std::vector<size_t> placesWhere(const std::vector<Person>& people, const std::function<bool(const Person&)>& fits) {
  std::vector<size_t> places;
  for (size_t i = 0; i < people.size(); ++i) {
    if (fits(people[i])) places.push_back(i);
  }
  return places;
}

// A group's folder has a number too, which may be some participant's. With blind marking it has no name.
bool moodleNamesAgree(const Person& person, const Sender& sender) {
  std::string letters = squeezed(sender.name);
  auto isInName = [&](const std::string& word) { return letters.find(word) != std::string::npos; };
  return person.name.empty() || std::ranges::all_of(wordsOf(person.name), isInName) ||
         std::ranges::any_of(person.ids, [&](auto& id) { return squeezed(id) == letters + sender.lmsId; });
}

}  // namespace

std::vector<size_t> ClassList::find(const std::string& idOrName) const {
  std::string lower = lowerCase(stripped(idOrName)), loose = looseId(lower), letters = squeezed(lower);
  std::vector<std::string> within = idsWithin(lower);
  const std::function<bool(const std::string&)> idTests[] = {
      [&](const std::string& id) { return lowerCase(id) == lower; },
      [&](const std::string& id) { return looseId(id) == loose; },
      [&](const std::string& id) { return std::ranges::count(within, looseId(id)) > 0; }};
  for (const auto& fits : idTests) {
    std::vector<size_t> places =
        placesWhere(people, [&](auto& person) { return std::ranges::any_of(person.ids, fits); });
    if (!places.empty()) return places;
  }
  return placesWhere(people, [&](const Person& person) { return isSameName(person.name, letters); });
}

std::vector<size_t> ClassList::find(const Sender& sender) const {
  std::string id = looseId(sender.lmsId);
  if (sender.lms != Lms::none && sender.lms == lms) {
    return placesWhere(people, [&](const Person& person) {
      return looseId(person.lmsId) == id && (lms != Lms::moodle || moodleNamesAgree(person, sender));
    });
  }
  // Canvas's number could equal some other student's ID, so it only decides between namesakes.
  std::vector<size_t> places = find(sender.name), confirmed;
  std::ranges::copy_if(places, std::back_inserter(confirmed), [&](size_t place) {
    return sender.lms == Lms::canvas && std::ranges::count(people[place].ids, id, looseId) > 0;
  });
  return confirmed.empty() ? places : confirmed;
}

}  // namespace gpulab::classroom
