#include "observers/origins.h"

#include <algorithm>

namespace gpulab::sim {

OriginId Origins::add(Finding finding, std::uint64_t pass, std::uint64_t block) {
  const std::scoped_lock lock(mutex);
  auto entry = std::ranges::find_if(entries, [&](const Entry& known) {
    return known.finding.kind == finding.kind &&
           known.finding.locations[0].place.site == finding.locations[0].place.site;
  });
  if (entry == entries.end()) {
    // When all ids are taken, the one from the oldest pass is reused.
    const bool full = entries.size() == computedFlag - 2;
    entry = full ? std::ranges::min_element(entries, {}, &Entry::pass) : entries.insert(entries.end(), Entry());
    entry->pass = 0;
  }
  if (entry->pass != pass || block < entry->block) *entry = {std::move(finding), pass, block};
  return entry - entries.begin() + 1;
}

Finding Origins::describe(OriginId origin) {
  const std::scoped_lock lock(mutex);
  return entries[(origin & ~computedFlag) - 1].finding;
}

}  // namespace gpulab::sim
