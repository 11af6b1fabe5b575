#include "report/page/warp_pictures.h"

#include <algorithm>
#include <map>
#include <set>

#include "base/language/language.h"
#include "base/text/wording.h"

namespace gpulab::report {
namespace {

constexpr double pictureWidth = 1000;
constexpr double rowLeft = 96;  // Room for the names of the rows.
constexpr double rowWidth = pictureWidth - rowLeft - 8;
constexpr double cellHeight = 22;

using Lanes = std::vector<std::size_t>;

Html svg(std::string_view kind, const std::string& title, double height, const Html& body) {
  return html("<svg class='{}' role='img' aria-label='{}' viewBox='0 0 {} {}'>{}</svg>", kind, title, pictureWidth,
              height, body);
}

Html rowName(double middle, std::string_view name) {
  return html("<text class='row-name' x='{}' y='{}'>{}</text>", rowLeft - 10, middle, name);
}

Html cell(std::string_view kind, double x, double y, double width, double height, const std::string& label,
          const std::string& tip) {
  return html(
      "<g class='cell {}{}'><title>{}</title><rect x='{}' y='{}' width='{}' height='{}' rx='3'/>"
      "<text x='{}' y='{}'>{}</text></g>",
      kind, width < 20 || height < 18 ? " small" : "", tip, x + 1, y, width - 2, height, x + width / 2, y + height / 2,
      label);
}

Html laneCell(std::string_view kind, std::size_t lane, std::size_t lanes, double y, const std::string& tip) {
  const double width = rowWidth / lanes;
  return cell(kind, rowLeft + lane * width, y, width, cellHeight, std::to_string(lane), tr("lane {}: {}", lane, tip));
}

std::string whichWarp(std::uint64_t warp, const Index3& block) {
  return tr("Warp {} of block {}", warp, coordinates(block));
}

std::string accessTitle(const Access& access, const std::string& cost) {
  const std::string global = access.store ? tr("A global store") : tr("A global load");
  const std::string shared = access.store ? tr("A shared store") : tr("A shared load");
  const std::string& what = access.shared ? shared : global;
  return access.cost > access.ideal ? tr("{} takes {}, where {} would do", what, cost, access.ideal)
                                    : tr("{} takes {}, the least possible", what, cost);
}

struct Sector {
  Lanes lanes;  // Those whose access starts here.
  std::set<std::uint64_t> usedBytes;
  double x = 0;
};

// Sets the sectors side by side, with a gap wherever memory is skipped. Returns the width of one.
double placeSectors(std::map<std::uint64_t, Sector>& sectors) {
  constexpr double gap = 0.3;
  double end = 0;
  for (auto& [index, sector] : sectors) {
    sector.x = end + (end > 0 && !sectors.contains(index - 1) ? gap : 0);
    end = sector.x + 1;
  }
  const double width = std::min(rowWidth / end, rowWidth / 4);
  for (auto& [index, sector] : sectors) sector.x = rowLeft + (rowWidth - end * width) / 2 + sector.x * width;
  return width;
}

Picture sectorPicture(const Access& access) {
  constexpr double laneTop = 4, sectorTop = 96, sectorHeight = 28, labelRoom = 62;
  const std::size_t lanes = access.addresses.size();
  Html body = rowName(laneTop + cellHeight / 2, tr("lanes"));
  body += rowName(sectorTop + sectorHeight / 2, tr("sectors"));
  body += rowName(sectorTop + sectorHeight + 13, tr("at byte"));

  std::map<std::uint64_t, Sector> sectors;
  for (std::size_t lane = 0; lane < lanes; ++lane) {
    const std::optional<std::uint64_t>& address = access.addresses[lane];
    if (!address) {
      body += laneCell("idle", lane, lanes, laneTop, tr("inactive"));
      continue;
    }
    sectors[*address / sectorBytes].lanes.push_back(lane);
    for (std::uint64_t byte = *address; byte < *address + access.bytes; ++byte) {
      sectors[byte / sectorBytes].usedBytes.insert(byte % sectorBytes);
    }
  }

  const double width = placeSectors(sectors);
  const double byteWidth = (width - 2) / sectorBytes;
  double labelEnd = 0;
  bool odd = false;
  for (const auto& [index, sector] : sectors) {
    Html group = html("<g><title>{}</title><rect class='unused' x='{}' y='{}' width='{}' height='{}'/>",
                      tr("bytes {} to {}: {} of 32 used", withCommas(index * sectorBytes),
                         withCommas((index + 1) * sectorBytes - 1), sector.usedBytes.size()),
                      sector.x + 1, sectorTop, width - 2, sectorHeight);
    for (const std::uint64_t first : sector.usedBytes) {
      if (sector.usedBytes.contains(first - 1)) continue;
      std::uint64_t length = 1;
      while (sector.usedBytes.contains(first + length)) ++length;
      group += html("<rect class='used' x='{}' y='{}' width='{}' height='{}'/>", sector.x + 1 + first * byteWidth,
                    sectorTop, length * byteWidth, sectorHeight);
    }
    group += html("</g>");
    for (const std::size_t lane : sector.lanes) {
      const std::uint64_t address = access.addresses[lane].value_or(0);
      const double from = rowLeft + (lane + 0.5) * rowWidth / lanes;
      const double to = sector.x + 1 + (address % sectorBytes + access.bytes / 2.0) * byteWidth;
      const double middle = (laneTop + cellHeight + sectorTop) / 2;
      group += html("<path d='M{} {}C{} {} {} {} {} {}'/>", from, laneTop + cellHeight, from, middle, to, middle, to,
                    sectorTop);
      group += laneCell("lane", lane, lanes, laneTop, tr("byte {}", withCommas(address)));
    }
    if (sector.x >= labelEnd && sector.x + labelRoom <= pictureWidth) {
      group += html("<text class='offset' x='{}' y='{}'>{}</text>", sector.x + 1, sectorTop + sectorHeight + 13,
                    withCommas(index * sectorBytes));
      labelEnd = sector.x + labelRoom;
    }
    body += html("<g class='sector{}'>{}</g>", odd ? " odd" : "", group);
    odd = !odd;
  }

  const std::string title = accessTitle(access, counted(access.cost, "sector"));
  return {title,
          tr("{}, {} a lane. Memory moves whole sectors of 32 bytes: the solid parts were asked for, and the "
             "outlined parts moved for nothing.",
             whichWarp(access.warp, access.block), counted(access.bytes, "byte")),
          svg("sectors", title, sectorTop + sectorHeight + 24, body)};
}

// For each bank, the distinct words that lanes `first` to `end` want of it.
using BankQueues = std::map<std::uint64_t, std::map<std::uint64_t, Lanes>>;
BankQueues bankQueues(const Access& access, std::size_t first, std::size_t end) {
  BankQueues banks;
  for (std::size_t lane = first; lane < end; ++lane) {
    const std::optional<std::uint64_t>& address = access.addresses[lane];
    if (!address) continue;
    for (auto word = *address / bankWordBytes; word <= (*address + access.bytes - 1) / bankWordBytes; ++word) {
      banks[word % bankCount][word].push_back(lane);
    }
  }
  return banks;
}

Html wordCell(std::uint64_t word, const Lanes& lanes, bool conflict, double y, double height) {
  constexpr double width = rowWidth / bankCount;
  std::string tip = lanes.size() == 1 ? tr("word {}, for lane", word) : tr("word {}, for lanes", word);
  for (const std::size_t lane : lanes) tip += fmt::format(" {}", lane);
  return cell(conflict ? "word conflict" : "word", rowLeft + word % bankCount * width, y, width, height,
              fmt::format("{}{}", lanes.front(), lanes.size() > 1 ? "+" : ""), tip);
}

Picture bankPicture(const Access& access) {
  constexpr double width = rowWidth / bankCount;
  const double step = access.cost > 8 ? 14 : cellHeight + 2;
  const std::size_t lanes = access.addresses.size();
  const std::size_t phaseLanes = bankCount * bankWordBytes / std::max(access.bytes, bankWordBytes);

  Html words;
  double y = 24;
  std::size_t wavefront = 0;
  for (std::size_t first = 0; first < lanes; first += phaseLanes) {
    std::size_t depth = 0;
    for (const auto& [bank, queue] : bankQueues(access, first, std::min(first + phaseLanes, lanes))) {
      std::size_t turn = 0;
      for (const auto& [word, wanting] : queue) {
        words += wordCell(word, wanting, turn > 0, y + turn * step, step - 2);
        ++turn;
      }
      depth = std::max(depth, turn);
    }
    for (std::size_t turn = 0; turn < depth; ++turn, y += step) {
      ++wavefront;
      if (turn == 0 || depth <= 8 || turn % 4 == 3) words += rowName(y + step / 2 - 1, tr("wavefront {}", wavefront));
    }
    if (depth > 0) y += 6;
  }

  Html body = rowName(11, tr("bank"));
  for (std::uint64_t bank = 0; bank < bankCount; ++bank) {
    const double x = rowLeft + bank * width;
    body += html(
        "<rect class='bank' x='{}' y='22' width='{}' height='{}' rx='3'/><text class='axis' x='{}' y='11'>{}</text>",
        x + 1, width - 2, y - 28, x + width / 2, bank);
  }
  body += words;
  const std::string title = accessTitle(access, counted(access.cost, "wavefront"));
  return {title,
          tr("{}, {} a lane{}. Each box is a word, marked with the lane that wants it (+ where lanes share it, "
             "which is free). A bank serves one word a wavefront, so the boxes below the first wait their turn.",
             whichWarp(access.warp, access.block), counted(access.bytes, "byte"),
             phaseLanes < lanes ? tr(", served {} lanes at a time", phaseLanes) : ""),
          svg("banks", title, y, body)};
}

}  // namespace

Picture accessPicture(const Access& access) { return access.shared ? bankPicture(access) : sectorPicture(access); }

Picture divergencePicture(const Divergence& divergence) {
  constexpr double before = 4, firstPath = 42, secondPath = 68;
  const std::size_t lanes = divergence.active.size();
  Html body = rowName(before + cellHeight / 2, tr("at the branch"));
  body += rowName(firstPath + cellHeight / 2, tr("one path"));
  body += rowName(secondPath + cellHeight / 2, tr("the other"));
  std::size_t onFirst = 0, onSecond = 0;
  for (std::size_t lane = 0; lane < lanes; ++lane) {
    const bool active = divergence.active[lane] == '1';
    const bool first = active && divergence.taken[lane] != '1';
    const bool second = active && !first;
    onFirst += first ? 1 : 0;
    onSecond += second ? 1 : 0;
    body += laneCell(active ? "arrives" : "idle", lane, lanes, before, active ? tr("active") : tr("inactive"));
    body += laneCell(first ? "first-path" : "idle", lane, lanes, firstPath, first ? tr("runs") : tr("waits"));
    body += laneCell(second ? "second-path" : "idle", lane, lanes, secondPath, second ? tr("runs") : tr("waits"));
  }
  const std::string title = tr("A branch sends {} one way and {} the other", counted(onFirst, "lane"), onSecond);
  return {title,
          tr("{}. The warp runs the two paths one after the other, and the lanes of the other path wait.",
             whichWarp(divergence.warp, divergence.block)),
          svg("branch", title, secondPath + cellHeight + 4, body)};
}

}  // namespace gpulab::report
