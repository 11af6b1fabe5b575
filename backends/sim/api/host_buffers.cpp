#include "api/host_buffers.h"

#include "api/make_work.h"
#include "host/heap_blocks.h"

namespace gpulab::sim {
namespace {

void blame(operation::Report& report, const std::shared_ptr<const Place>& place, Phrase label) {
  if (place != nullptr) report.cause = {*place, std::move(label)};
}

void fitSide(Runtime& runtime, const Strided& side, Extent& extent, std::string_view role) {
  const std::optional<HeapBlock> block = heapBlockAt(side.start);
  if (!block || extent.isEmpty()) return;
  const std::size_t offset = side.start - block->begin, room = block->bytes - offset, span = spanOf(side, extent);
  if (!block->isFreed && span <= room) return;
  operation::Report report{.place = currentHostPlace()};
  if (block->isFreed) {
    report.kind = FindingKind::useAfterFree;
    report.message = phrase("the {} has already been freed", phraseOf(role));
    report.help = phrase("free a buffer only after the last copy that uses it");
    blame(report, block->freedAt, phrase("it is freed here"));
  } else {
    report.kind = FindingKind::invalidCopy;
    report.message = phrase("{} from byte {} on do not fit the {}, a host array of {}", countOf(span, "byte"), offset,
                            phraseOf(role), countOf(block->bytes, "byte"));
    report.help = phrase("sizes are in bytes: use the same n * sizeof(element) to allocate and to copy");
    blame(report, block->allocatedAt, phrase("it is allocated here"));
  }
  runtime.device(report);
  extent = {block->isFreed ? 0 : std::min(extent.rowBytes, room)};
}

HostOwner ownerOf(Address address) {
  if (const auto block = heapBlockAt(address)) return {address, block->isFreed ? 0 : block->id, {}};
  return {address, stackFrameAround(address), std::this_thread::get_id()};
}

}  // namespace

void fitToHostBlocks(Runtime& runtime, CopyWork& copy) {
  const std::uint64_t before = spanOf(copy.to, copy.extent);
  fitSide(runtime, copy.to, copy.extent, translatable("destination"));
  fitSide(runtime, copy.from, copy.extent, translatable("source"));
  copy.isCutShort = spanOf(copy.to, copy.extent) != before;
}

std::vector<HostOwner> hostOwnersOf(const Work& work) {
  std::vector<HostOwner> owners;
  if (const auto* copy = std::get_if<CopyWork>(&work.what))
    owners = {ownerOf(copy->to.start), ownerOf(copy->from.start)};
  std::erase_if(owners, [](const HostOwner& owner) { return owner.identity == 0; });
  return owners;
}

void checkHostOwners(Runtime& runtime, Graph::Node& node) {
  for (const HostOwner& owner : node.hostOwners) {
    const bool isOnStack = owner.stackOf != std::thread::id();
    if ((isOnStack && owner.stackOf != std::this_thread::get_id()) || ownerOf(owner.address).identity == owner.identity)
      continue;
    runtime.device(operation::Report{
        .kind = FindingKind::useAfterFree,
        .message = isOnStack ? phrase("a graph's copy uses a local variable of a function that has returned")
                             : phrase("a graph's copy uses host memory that has been freed"),
        .label = phrase("the graph keeps only the address from here"),
        .help = phrase("a graph makes its copies at each launch: keep the host's memory until the last one has ended"),
        .place = node.work->place,
        .cause = {{currentHostPlace(), phrase("launched here")}}});
    auto& copy = std::get<CopyWork>(node.work->what);
    copy.extent = {};
    copy.isCutShort = true;
    return node.hostOwners.clear();
  }
}

}  // namespace gpulab::sim
