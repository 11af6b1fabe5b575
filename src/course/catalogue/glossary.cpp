#include "course/catalogue/glossary.h"

#include <utility>

#include "base/language/language.h"
#include "base/text/suggestion.h"
#include "base/text/words.h"

namespace gpulab::course {

std::vector<std::string> Term::names() const {
  std::vector<std::string> all = {nvidia, amd, chinese};
  all.insert(all.end(), otherNames.begin(), otherNames.end());
  return all;
}

std::vector<Term> loadGlossary(const Path& file) {
  std::vector<Term> glossary;
  for (const TomlTable& group : TomlTable::load(file).tables("groups")) {
    for (const TomlTable& term : group.tables("terms")) {
      term.allowOnly({"nvidia", "amd", "zh", "also", "lab", "says"});
      glossary.push_back({group.text("name"), term.string("nvidia"), term.string("amd"), term.string("zh"),
                          term.strings("also"), term.has("lab") ? term.string("lab") : "", term.text("says")});
    }
  }
  return glossary;
}

std::optional<Term> findTerm(const std::vector<Term>& glossary, const std::string& name) {
  std::string wanted = squeezed(name);
  for (const char* ending : {"", "s"}) {
    for (const Term& term : glossary) {
      for (const std::string& known : term.names()) {
        if (squeezed(known) + ending == wanted) return term;
      }
    }
  }
  return std::nullopt;
}

std::string glossaryMarkdown(const std::vector<Term>& glossary) {
  std::string text = fmt::format("# {}\n", tr("Glossary")), group;
  for (const Term& term : glossary) {
    if (std::exchange(group, term.group.en) != term.group.en) {
      text += fmt::format("\n## {}\n\n| NVIDIA | AMD | 中文 | {} |\n| --- | --- | --- | --- |\n",
                          term.group.in(language()), tr("meaning"));
    }
    std::string meaning;
    for (char letter : term.meaning.in(language())) {
      if (letter == '_' || letter == '*') meaning += '\\';
      meaning += letter;
    }
    text += fmt::format("| **{}** | {} | {} | {} |\n", term.nvidia, term.amd, term.chinese, meaning);
  }
  return text;
}

}  // namespace gpulab::course
