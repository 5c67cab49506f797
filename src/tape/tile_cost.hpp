#pragma once
#include "tape/tape.hpp"

namespace weft::tape {

// A run is cancelled only between tiles, so they should be no longer than this.
constexpr double longest_tile_ns = 50e6;

// The machine that groups and tiles are chosen for.
struct Target {
  int threads = 1;
  int64_t l1_bytes = 0;
  int64_t l2_bytes = 0;
  int64_t l3_bytes = 0;
  int64_t tile_limit = 0;   // for tests; not 0: tile wherever it is legal, at most this wide
  bool on_cpu = true;       // if not, what one kernel stores for its neighbours crosses memory
  bool hands_over = false;  // whoever runs the tape follows its `handovers`
};

// What a kernel's time depends on, apart from its tile.
struct Profile {
  // The accesses to one buffer that move together, such as the taps of a stencil.
  struct Stream {
    BufferId buffer;
    const Access* access;
    std::array<Interval, max_axes> offsets;  // for each subscript, at the kernel's origin
    int taps = 1;
  };
  std::vector<Stream> streams;
  double point_ns = 0;
  double tile_ns = 0;
  uint32_t row_axes = 0;  // of a contraction, a bit for each
};

Profile profile_of(const Kernel& kernel, const Table<BufferId, Buffer>& buffers);

// A group as the cost function sees it, the root first.
struct Candidate {
  struct Part {
    const Member* member;
    const Profile* profile;
  };
  std::vector<Part> parts;
  std::vector<BufferId> internal;  // buffers that would live in scratch
  Extents units;  // for each axis of the root: a tile is a multiple of this, or all of the axis
};

struct Tiling {
  Extents tile;
  bool parallel = false;
  double ns = 0;
};

// The tile with the least estimated time: arithmetic with its recomputed halos, traffic at each
// level of the cache, the cost of starting tiles and rows, and how evenly threads share them.
Tiling best_tiling(const Candidate& group, const Table<BufferId, Buffer>& buffers,
                   const Target& target);

}  // namespace weft::tape
