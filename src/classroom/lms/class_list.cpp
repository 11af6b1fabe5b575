#include "classroom/lms/class_list.h"

#include <algorithm>
#include <functional>

#include "base/text/words.h"
#include "classroom/lms/lms.h"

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

// The family name may come first or last, and spaces are ignored: Canvas writes "Jane Doe" as "doejane".
bool isSameName(const std::string& name, const std::string& letters) {
  std::string own = squeezed(name);
  if (own.empty() || own.size() != letters.size()) return false;
  for (const std::string& word : wordsOf(name)) {
    if (own == letters) return true;
    own.erase(0, word.size()).append(word);
  }
  return false;
}

Indices indicesWhere(const std::vector<Person>& people, const std::function<bool(const Person&)>& fits) {
  Indices places;
  for (size_t i = 0; i < people.size(); ++i) {
    if (fits(people[i])) places.push_back(i);
  }
  return places;
}

Indices indicesWithId(const std::vector<Person>& people, const std::function<bool(const std::string&)>& fits) {
  return indicesWhere(people, [&](const Person& person) { return std::ranges::any_of(person.ids, fits); });
}

// The words joined, with a gap only between two numbers.
std::string titleKey(const std::string& title) {
  std::string key;
  for (const std::string& word : wordsOf(title)) {
    if (!key.empty() && isDigits(key.substr(key.size() - 1) + word[0])) key += ' ';
    key += word;
  }
  return key;
}

}  // namespace

bool isSameId(const std::string& first, const std::string& second) {
  const bool areAddresses = first.find('@') != std::string::npos && second.find('@') != std::string::npos;
  if (areAddresses) return lowerCase(first) == lowerCase(second);
  return !first.empty() && looseId(first) == looseId(second);
}

bool isSameTitle(const std::string& first, const std::string& second) {
  std::string key = titleKey(first);
  return key.empty() ? !first.empty() && first == second : key == titleKey(second);
}

Indices ClassList::findById(const std::string& id) const {
  std::string lower = lowerCase(stripped(id));
  Indices exact = indicesWithId(people, [&](const std::string& own) { return lowerCase(own) == lower; });
  return exact.empty() ? indicesWithId(people, [&](const std::string& own) { return isSameId(own, lower); }) : exact;
}

Indices ClassList::findByName(const std::string& name) const {
  std::string letters = squeezed(name);
  return indicesWhere(people, [&](const Person& person) { return isSameName(person.name, letters); });
}

Indices ClassList::find(const std::string& idOrName) const {
  if (Indices places = findById(idOrName); !places.empty()) return places;
  std::vector<std::string> within = idsWithin(lowerCase(idOrName));
  Indices places = indicesWithId(people, [&](auto& id) { return std::ranges::count(within, looseId(id)) > 0; });
  return places.empty() ? findByName(idOrName) : places;
}

Indices ClassList::find(const Sender& sender) const {
  if (lms != nullptr && sender.lms == lms) {
    return indicesWhere(people, [&](const Person& person) { return lms->isSender(person, sender); });
  }
  // The sender's LMS user ID could equal another student's ID, so we use it only to choose among equal names.
  Indices places = find(sender.name), confirmed;
  std::ranges::copy_if(places, std::back_inserter(confirmed), [&](size_t place) {
    return sender.lms != nullptr && sender.lms->idsAreSiteWide &&
           std::ranges::count(people[place].ids, looseId(sender.lmsId), looseId) > 0;
  });
  return confirmed.empty() ? places : confirmed;
}

}  // namespace gpulab::classroom
