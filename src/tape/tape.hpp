#pragma once
#include <optional>
#include <string>
#include <vector>

#include "base/fold_order.hpp"
#include "base/table.hpp"
#include "graph/graph.hpp"
#include "micro/op.hpp"
#include "tape/affine.hpp"

// The tape: a program at known sizes, as groups of kernels over buffers. It names no engine.
namespace weft::tape {

enum class BufferId : uint32_t { none = UINT32_MAX };
enum class LoopId : uint32_t { none = UINT32_MAX };

enum class Storage : uint8_t {
  slot,      // one of the run's arrays
  constant,  // data of the program
  fixed,     // computed once for a set of params
  slab,      // lives for part of a run
  scratch,   // lives for part of a tile, and holds only that tile's window
  cursor,    // a row of another buffer, which a loop moves at each step
  status,    // the byte that a fault raises
};

struct Buffer {
  DType dtype;
  Extents extents;
  Storage storage = Storage::slab;
  size_t slot = 0;
  Constant data;
  bool is_param = false;
  bool dense = false;  // row-major without gaps, whatever its storage
  std::string label;

  // Set by `lay_out`.
  Extents strides;     // in elements
  int64_t offset = 0;  // in bytes, from the start of the fixed memory, the slab or the scratch
  int64_t bytes = 0;
  bool distant = false;    // it will have left a core's own caches each time that it is needed
  bool streaming = false;  // and the shared one too, before it is read

  bool same_in_each_run() const {
    return is_param || storage == Storage::constant || storage == Storage::fixed;
  }
};

// An index into one axis of a dense buffer, or into several neighbours flattened row-major.
struct Subscript {
  Affine at;
  int axes = 1;

  friend bool operator==(const Subscript&, const Subscript&) = default;
};

// How a kernel's point finds an element. Without a buffer it is a `coordinate` (one subscript) or a
// `carry` (none).
struct Access {
  BufferId buffer = BufferId::none;
  std::vector<Subscript> subscripts;
  // The points that make the access. Axes past the kernel's own are those that a gather indexes
  // with data, or that a contraction sums.
  Box domain;
  bool writes = false;
  bool per_leaf = false;  // a fold's result: along the fold's axis, the index counts leaves
};

enum class KernelKind : uint8_t {
  points,       // `ops` at each point of the box
  contraction,  // accesses: a, b, the result
  put,          // accesses: table, index, rows, the result; all dense
  segment_sum,  // accesses: x, ids, the result; all dense. The box is the rows of x.
  loop,         // closes a loop; its accesses name what the loop reads and writes
};

struct Scan {
  int axis;
  bool reverse;

  friend bool operator==(Scan, Scan) = default;
};

struct Folding {
  int axis;
  bool lanes;

  int64_t leaf() const { return lanes ? lane_leaf : serial_leaf; }
  friend bool operator==(Folding, Folding) = default;
};

// When a kernel runs.
struct Schedule {
  bool fixed = false;               // once for a set of params
  LoopId loop = LoopId::none;       // at each step of this loop
  BufferId guard = BufferId::none;  // only if this boolean is true

  friend bool operator==(const Schedule&, const Schedule&) = default;
};

// What a kernel took in, for reports.
struct Absorbed {
  int maps = 0;
  int views = 0;
  int gathers = 0;
  int scans = 0;
  int folds = 0;
  int checks = 0;
};

struct Kernel {
  KernelKind kind = KernelKind::points;
  Extents box;
  std::vector<Access> accesses;
  Schedule when;

  // Points. An operation's port counts in `accesses`, and a gather's index is along the last axis
  // of its domain. Each load is masked to its domain and its buffer.
  std::vector<micro::Op> ops;
  std::optional<Scan> scan;
  std::optional<Folding> fold;

  std::array<Interval, 2> operand_ranges{};  // contraction
  int64_t row_count = 0;                     // put and segment_sum: of the result
  LoopId closes = LoopId::none;              // loop

  Absorbed absorbed;
  std::string_view stopped;  // why its results are stored
};

// A sweep whose body is more than elementwise: the groups scheduled in it run `length` times.
struct Loop {
  struct Carry {
    BufferId init;
    BufferId current;  // cursor: `init`, and then the row that the step before wrote
    BufferId next;     // cursor into `rows`
    BufferId rows;
    bool ends_only = false;  // steps alternate between two rows, and the last one writes row 0
  };
  struct Slice {
    BufferId rows;
    BufferId current;  // cursor into `rows`
  };
  int64_t length = 0;
  bool reverse = false;
  LoopId parent = LoopId::none;
  std::vector<Carry> carries;
  std::vector<Slice> slices;
  size_t first_group = 0;  // its groups run from here up to the one that closes it
};

// The part of one of a kernel's axes that a tile needs. Where the tile covers [first, last] of a
// tiled axis, that is floor((scale * first + before) / divisor) to the same of `last` and `after`.
// If it is cyclic it counts modulo the extent, so that it may run past either end.
struct Reach {
  int axis = -1;  // -1: this tiled axis does not narrow the kernel
  int64_t scale = 1;
  int64_t before = 0;
  int64_t after = 0;
  int64_t divisor = 1;
  bool cyclic = false;
  bool on_grid = false;  // each tile starts at a multiple of its width

  Interval of(Interval tile) const {
    const Interval scaled{scale * tile.lo + before, scale * tile.hi + after};
    return divisor == 1 ? scaled
                        : Interval{floor_div(scaled.lo, divisor), floor_div(scaled.hi, divisor)};
  }
  // The most that `of` gives for any tile of this width.
  int64_t width(int64_t tile) const {
    if (on_grid && scale * tile % divisor == 0) return length(of({0, tile - 1}));
    return ceil_div(scale * (tile - 1) + after - before, divisor) + 1;
  }
};

struct Member {
  Kernel kernel;
  std::vector<Reach> reaches;  // for each axis of the group's tile

  // For each axis of the kernel, the most that one tile computes.
  Extents window(const Extents& tile) const;
};

// Kernels that run tile by tile. The tile is over the box of the last.
struct Group {
  std::vector<Member> members;
  Extents tile;
  bool parallel = false;
  int64_t scratch_bytes = 0;
  std::string_view stopped;  // why it did not join the group that reads it

  const Kernel& root() const { return members.back().kernel; }
  int64_t tile_count() const;
};

// A state whose update the tape does not write. After a run, once `head` has changed places with
// its next value, the memory that it has left over changes places with that of `taker`. Several
// takers of one head do so in order, so each gets the old value of the one before.
struct Handover {
  size_t head;  // both are declarations
  size_t taker;
};

struct Tape {
  Table<BufferId, Buffer> buffers;
  Table<LoopId, Loop> loops;
  std::vector<Group> groups;     // the fixed ones first
  std::vector<size_t> in_place;  // declarations whose update overwrites their value
  std::vector<Handover> handovers;
  int64_t fixed_bytes = 0;
  int64_t slab_bytes = 0;
};

// The extent that subscript `which` of an access indexes, and the last buffer axis that it covers.
struct Covered {
  int64_t extent;
  size_t first_axis;
  size_t last_axis;
};
Covered covered(const Buffer& buffer, const Access& access, size_t which);

// The access as an offset in elements from the buffer's origin. Needs the buffer's strides.
Affine element_offset(const Buffer& buffer, const Access& access);

}  // namespace weft::tape
