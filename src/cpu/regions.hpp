#pragma once
#include "tape/tape.hpp"

namespace weft::cpu {

// A part of a kernel's box that runs one routine.
struct Region {
  tape::Box box;
  bool general = false;  // it shares the routine that is right at every point of the kernel
};

// Cuts the box where a shift, wrap, pad or concat changes piece, so that most points lie in regions
// that need no test. Their number is bounded, whatever the extents. Cuts along the vectors fall on
// whole vectors, and those along a fold on whole leaves. `element_bytes` is the size of the widest
// element that the kernel moves.
std::vector<Region> cut_regions(const tape::Kernel& kernel, int element_bytes);

}  // namespace weft::cpu
