// A halo comes in windows of its own, on the blocks beside the tile's, as small as alignment
// allows.
#include <algorithm>

#include "mosaic/plan.hpp"

namespace weft::mosaic {
namespace {

// The least multiple of `unit` that divides the tile and holds `count`.
int64_t edge_block(int64_t tile, int64_t unit, int64_t count) {
  int64_t block = tape::round_up(count, unit);
  while (tile % block != 0) block += unit;
  return block;
}

Cuts tiled_cuts(int dim, int64_t tile, int64_t unit, int64_t offset) {
  const int64_t tiles = floor_div(offset, tile);
  const int64_t head = offset - tiles * tile;  // taken from the start of the later tile
  const int64_t tail = tile - head;
  const int64_t first = edge_block(tile, unit, tail);
  Cuts cuts{{{{first, dim, tile / first, (tiles + 1) * (tile / first) - 1}, first - tail, tail}}};
  if (head > 0) {
    const int64_t second = edge_block(tile, unit, head);
    cuts.parts.push_back({{second, dim, tile / second, (tiles + 1) * (tile / second)}, 0, head});
  }
  return cuts;
}

void add_windows(const std::vector<Cuts>& cuts, Window& window, std::vector<Window>& windows) {
  if (window.spans.size() == cuts.size()) {
    windows.push_back(window);
    return;
  }
  for (const Cuts::Cut& part : cuts[window.spans.size()].parts) {
    window.spans.push_back(part.span);
    add_windows(cuts, window, windows);
    window.spans.pop_back();
  }
}

}  // namespace

Extents Plan::shape(const Member& member, const Layout& layout) const {
  Extents extents;
  for (const int axis : layout) extents.push_back(width(member, axis));
  return extents;
}

Extents Window::block() const {
  Extents extents;
  for (const Span& span : spans) extents.push_back(span.block);
  return extents;
}

Cuts whole_cuts(int64_t extent, int64_t offset, int64_t width) {
  const int64_t start = std::max<int64_t>(offset, 0);
  const int64_t stop = std::min(offset + width, extent);
  return {{{{extent}, start, stop - start}}, start - offset, offset + width - stop};
}

std::vector<Cuts> cuts_of(const Plan& plan, const Member& member, const Port& port) {
  const Array& array = plan.arrays[port.array];
  std::vector<Cuts> cuts;
  for (size_t axis = 0; axis < port.at.size(); ++axis) {
    const auto [along, offset] = port.at[axis];
    const int64_t extent = array.view.shape[axis];
    const int64_t unit = tiling_of(array.view.dtype, axis, port.at.size());
    // A constant index shares the window of a neighbour that holds the whole axis.
    const int dim = along == no_axis ? array.dims[axis] : member.dims[along];
    const bool whole = dim != no_axis && !plan.dims[dim].tiled();
    if (whole || array.scalars || (along == no_axis && extent <= unit)) {
      cuts.push_back(whole_cuts(extent, offset, plan.width(member, along)));
    } else if (along == no_axis) {
      cuts.push_back({{{{unit, no_axis, 0, offset / unit}, offset % unit, 1}}});
    } else {
      cuts.push_back(tiled_cuts(dim, plan.dims[dim].tile, unit, offset));
    }
  }
  return cuts;
}

std::vector<Window> windows_of(const Plan& plan) {
  std::vector<Window> windows;
  for (const Member& member : plan.members) {
    for (const Port& port : member.ports) {
      if (port.array == nowhere) continue;
      Window window{port.array};
      add_windows(cuts_of(plan, member, port), window, windows);
    }
  }
  std::sort(windows.begin(), windows.end());
  windows.erase(std::unique(windows.begin(), windows.end()), windows.end());
  return windows;
}

}  // namespace weft::mosaic
