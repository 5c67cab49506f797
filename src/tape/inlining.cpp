#include "tape/inlining.hpp"

#include <algorithm>

namespace weft::tape {
namespace {

// Costs are in instructions per point, as in estimate.hpp.
constexpr double store_cost = 5;  // a store to a tile's scratch, and the pass that it adds
// On a CPU that scratch is often past the first cache, and shifted loads straddle its lines. Of 5,
// 9, 14 and 22, this was best over the stencils in bench/.
constexpr double cpu_store_cost = 14;
constexpr double result_store_cost = 30;   // a result that is read at other points crosses memory
constexpr double untiled_store_cost = 80;  // a GPU computes about this much while it moves one
constexpr double launch_cost = 200;        // a kernel's call, about 5 ns
constexpr double uncut_volume = 256;       // a box this small computes every piece at every point
constexpr double border_share = 1.0 / 16;  // of a larger one, the part that does

constexpr int cheap_scalar = 32;  // engines hoist it out of their loops
constexpr int cheap_fixed = 6;    // such as dequantising, which also saves memory traffic
constexpr int cheap_in_loop = 2;
constexpr int cheap_unskipped = 24;
constexpr int cheap_transposed = 3;  // it has so few loads that transposing them beats storing it

// These two keep the micro-program linear in the size of the flow.
constexpr int most_sites = 1024;
constexpr double most_copied = 8192;

constexpr size_t most_pieces = 6;
constexpr int64_t most_planes = 32;
constexpr double least_plane_reuse = 48;  // more than a stencil's taps, or the copies of a kernel

// The number of points at which a site's instructions are issued. `any_axis`: they are as fast with
// vectors along one axis as along another.
double evaluations(const Placement& placement, const Site& site, bool any_axis) {
  const Frame& frame = placement.frames[site.frame];
  const Kernel& kernel = placement.drafts[frame.kernel].kernel;
  const double whole = volume(kernel.box);
  double points = volume(placement.domains[site.domain]);
  if (points < whole) points = whole <= uncut_volume ? whole : points + border_share * whole;
  if (!kernel.box.empty()) {
    const size_t last = kernel.box.size() - 1;
    const bool once_a_row = !depends_on(frame.at, last);
    if (once_a_row) points *= std::min(1.0, vector_lanes / static_cast<double>(kernel.box[last]));
  }
  const int leading = longest_leading_axis(kernel.box, kernel.scan, kernel.fold);
  if (any_axis && leading >= 0 && static_cast<double>(kernel.box[leading]) >= vector_lanes)
    return points;
  return points * idle_lanes(kernel.box, kernel.scan, kernel.fold);
}

std::string_view reason_of_context(const Context& own, const Context& reader, int cost) {
  if (own.fixed) {
    return !reader.fixed && cost > cheap_fixed ? "the same in every run" : "";
  }
  if (own.loop != reader.loop && cost > cheap_in_loop) return "the same at every step of a sweep";
  const bool skippable = own.guard != TermId::none && own.guard != reader.guard;
  return skippable && cost > cheap_unskipped ? "a cond may skip it" : "";
}

}  // namespace

std::string_view reason_to_store(const Flow& flow, TermId id, const Estimate& estimate,
                                 const Placement& placement, bool fuse) {
  const Term& term = flow[id];
  if (!estimate.inlinable) return "a reduction";
  if (term.recurrent || term.kind == Kind::view || term.kind == Kind::splat ||
      term.kind == Kind::iota) {
    return "";
  }
  if (!fuse && term.kind != Kind::concat) return "fusion is off";

  bool outer = true;
  for (size_t axis = 0; axis < term.extents.size(); ++axis)
    outer = outer && is_outer(term, estimate, axis);
  const bool any_axis = flow.on_cpu && (outer || estimate.cost <= cheap_transposed);
  double points = 0;
  double sites = 0;
  bool scalar = true;
  bool shifted = false;
  for (SiteId at = placement.terms[id].sites; at != SiteId::none; at = placement.sites[at].next) {
    const Site& site = placement.sites[at];
    const Frame& frame = placement.frames[site.frame];
    if (has_many_pieces(flow, term, frame.at, placement.domains[site.domain])) {
      return "a concat of many pieces";
    }
    const Context& reader = placement.drafts[frame.kernel].context;
    if (const auto why = reason_of_context(term.context, reader, estimate.cost); !why.empty())
      return why;
    points += evaluations(placement, site, any_axis);
    sites += 1;
    shifted = shifted || std::any_of(frame.at.begin(), frame.at.end(), [](const Affine& index) {
                return index.offset != 0 && !index.is_constant();
              });
    scalar = scalar && std::all_of(frame.at.begin(), frame.at.end(),
                                   [](const Affine& index) { return index.is_constant(); });
  }
  const double cost = estimate.cost;
  if (sites > most_sites || (sites > 1 && sites * cost > most_copied)) return "read at many places";
  if (scalar && sites * cost <= cheap_scalar) return "";
  const double storing = shifted && !flow.on_cpu       ? untiled_store_cost
                         : term.home != BufferId::none ? result_store_cost
                         : flow.on_cpu                 ? cpu_store_cost
                                                       : store_cost;
  const double stored = volume(term.extents) * (cost + storing) + points + launch_cost;
  if (points * cost <= stored) return "";
  return sites > 1 ? "read at several places, and dearer to compute again than to load"
                   : "its reader would compute each element many times";
}

bool wants_planes(const Flow& flow, TermId id, const Placement& placement) {
  const Term& term = flow[id];
  if (!flow.on_cpu || flow.buffers[term.home].storage != Storage::slot || !term.operands.empty() ||
      term.extents.size() < 2 || term.extents.back() == 1 || term.extents.back() > most_planes) {
    return false;
  }
  double strided = 0;
  for (SiteId at = placement.terms[id].sites; at != SiteId::none; at = placement.sites[at].next) {
    const Frame& frame = placement.frames[placement.sites[at].frame];
    const Extents& box = placement.drafts[frame.kernel].kernel.box;
    if (!frame.at.back().is_constant()) return false;
    if (!box.empty() && depends_on(frame.at, box.size() - 1)) strided += volume(box);
  }
  return strided >= least_plane_reuse * volume(term.extents);
}

std::vector<Piece> pieces_at(const Flow& flow, const Term& concat, const IndexMap& at,
                             const Box& domain) {
  std::vector<Piece> pieces;
  const Interval reached = at[concat.axis].range(domain);
  const Extents& ends = concat.ends;
  for (auto next = std::upper_bound(ends.begin(), ends.end(), reached.lo); next != ends.end();
       ++next) {
    const TermId operand = concat.operands[next - ends.begin()];
    const int64_t end = *next;
    const int64_t start = end - flow[operand].extents[concat.axis];
    if (start > reached.hi) break;
    Piece piece{operand, at, domain, end};
    if (!restrict_box(piece.domain, at[concat.axis], {start, end - 1})) continue;
    piece.at[concat.axis].offset -= start;
    if (end - start == 1) piece.at[concat.axis] = {};
    pieces.push_back(std::move(piece));
  }
  return pieces;
}

bool has_many_pieces(const Flow& flow, const Term& term, const IndexMap& at, const Box& domain) {
  return term.kind == Kind::concat && term.operands.size() > most_pieces &&
         pieces_at(flow, term, at, domain).size() > most_pieces;
}

}  // namespace weft::tape
