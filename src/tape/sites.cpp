#include "tape/sites.hpp"

#include "base/hash.hpp"

namespace weft::tape {
namespace {

constexpr int64_t least_gap = 48;  // a shorter axis is seldom tiled

}  // namespace

FrameId Sites::frame(KernelId kernel, const IndexMap& at) {
  auto hash = static_cast<uint64_t>(kernel);
  for (const Affine& index : at) hash = mix(hash, index.hash());
  for (auto [found, end] = known_frames_.equal_range(hash); found != end; ++found) {
    const Frame& known = out_.frames[found->second];
    if (known.kernel == kernel && known.at == at) return found->second;
  }
  return known_frames_.emplace(hash, out_.frames.add({kernel, at}))->second;
}

SiteId Sites::request(TermId id, FrameId at, DomainId domain) {
  const uint64_t key = static_cast<uint64_t>(id) << 32 | static_cast<uint64_t>(at);
  for (auto [found, end] = known_sites_.equal_range(key); found != end; ++found) {
    DomainId& known = out_.sites[found->second].domain;
    if (known == domain) return found->second;
    if (at_opposite_ends(id, at, known, domain)) continue;
    Box both = out_.domains[known];
    for (size_t axis = 0; axis < both.size(); ++axis) {
      both[axis] = hull(both[axis], out_.domains[domain][axis]);
    }
    if (both != out_.domains[known]) known = out_.domains.add(std::move(both));
    return found->second;
  }
  out_.terms[id].sites = out_.sites.add({at, domain, out_.terms[id].sites});
  return known_sites_.emplace(key, out_.terms[id].sites)->second;
}

// A `roll` of a `roll` reads an array's first row at both ends of an axis. As one site, that row
// would seem to be needed all along it, and no tile could be narrower than the axis.
bool Sites::at_opposite_ends(TermId id, FrameId frame, DomainId one, DomainId other) const {
  const IndexMap& at = out_.frames[frame].at;
  for (size_t axis = 0; axis < out_.domains[one].size(); ++axis) {
    const int64_t gap = -length(intersect(out_.domains[one][axis], out_.domains[other][axis]));
    if (gap < least_gap || depends_on(at, axis)) continue;
    if (flow_[id].kind == Kind::view) return true;  // it costs nothing, and its operand decides
    for (size_t own = 0; own < at.size(); ++own) {
      if (at[own].is_constant() && flow_[id].extents[own] > gap) return true;
    }
  }
  return false;
}

}  // namespace weft::tape
