#pragma once
#include <unordered_map>

#include "tape/placement.hpp"

namespace weft::tape {

// Adds frames and sites to a placement, so that a kernel has each value once.
class Sites {
 public:
  Sites(const Flow& flow, Placement& out) : flow_(flow), out_(out) {}

  FrameId frame(KernelId kernel, const IndexMap& at);
  // The term's site in this frame, with a domain that holds `domain`.
  SiteId request(TermId id, FrameId at, DomainId domain);

 private:
  bool at_opposite_ends(TermId id, FrameId frame, DomainId one, DomainId other) const;

  const Flow& flow_;
  Placement& out_;
  std::unordered_multimap<uint64_t, FrameId> known_frames_;
  std::unordered_multimap<uint64_t, SiteId> known_sites_;
};

}  // namespace weft::tape
