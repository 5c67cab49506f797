#include "cpu/regions.hpp"

#include <algorithm>

#include "tape/specialise.hpp"

namespace weft::cpu {
namespace {

using namespace tape;

constexpr double smallest_cut = 256;  // points; a smaller box costs more in calls than it saves
constexpr int64_t major_share = 8;    // a stretch with an eighth of its axis is cut further
// A region is worth its own code if it has this share of the box, or this many points.
constexpr double own_routine_share = 48;
constexpr double own_routine_points = 4096;
constexpr size_t most_regions = 24;
constexpr size_t most_specialised_ops = 20000;  // over all regions, to bound the time to compile
constexpr int64_t vector_bytes = 64;

bool is_undecided(const Affine& test, const Box& box) {
  const Interval range = test.range(box);
  return range.lo < 0 && range.hi >= 0;
}

class Cutter {
 public:
  Cutter(const Kernel& kernel, int element_bytes) : kernel_(kernel), units_(kernel.box.size(), 1) {
    int64_t lane_bytes = 4;
    for (const micro::Op& op : kernel.ops) {
      if (is_wide(op.type)) lane_bytes = 8;
      if (const auto test = tested_index(kernel, op)) tests_.push_back(*test);
    }
    // Vectors will lie along the last axis that can fill one.
    int64_t inner = 1;
    for (size_t axis = units_.size(); axis-- > 0 && inner < vector_bytes / lane_bytes;) {
      if (kernel.box[axis] >= 2 * vector_bytes / lane_bytes)
        units_[axis] = vector_bytes / lane_bytes;
      // Bytes and shorts may be computed in lanes of their own size.
      if (element_bytes < lane_bytes && kernel.box[axis] >= 4 * vector_bytes / element_bytes)
        units_[axis] = vector_bytes / element_bytes;
      inner *= kernel.box[axis];
    }
    if (kernel.fold) units_[kernel.fold->axis] = kernel.fold->leaf();
    if (kernel.scan) units_[kernel.scan->axis] = kernel.box[kernel.scan->axis];
    budget_ = std::min(most_regions, most_specialised_ops / std::max<size_t>(kernel.ops.size(), 1));
  }

  std::vector<Region> run() {
    cut(whole_box(kernel_.box), 0);
    // The largest first: the borders then find their neighbours in the cache.
    std::stable_sort(regions_.begin(), regions_.end(), [](const Region& a, const Region& b) {
      return volume(a.box) > volume(b.box);
    });
    return std::move(regions_);
  }

 private:
  // The stretches of an axis on which every test that it can decide is decided.
  std::vector<Interval> decided_stretches(const Box& box, size_t axis) const {
    std::vector<Interval> seams;  // a seam [lo, hi] leaves out those points; if empty, it only cuts
    for (const Affine& test : tests_) {
      if (test.steps[axis] == 0 || !is_undecided(test, box)) continue;
      const Interval range = test.range(box);
      Box below = box;
      Box above = box;
      restrict_box(below, test, {range.lo, -1});
      restrict_box(above, test, {0, range.hi});
      const Interval mixed = intersect(below[axis], above[axis]);
      // A test over several axes is left to the one that decides most of it.
      if (2 * length(mixed) <= length(box[axis])) seams.push_back(mixed);
    }
    std::sort(seams.begin(), seams.end(), [](Interval a, Interval b) { return a.lo < b.lo; });
    seams.push_back({box[axis].hi + 1, box[axis].hi});
    std::vector<Interval> stretches;
    int64_t start = box[axis].lo;
    for (const Interval seam : seams) {
      const int64_t unit = units_[axis];
      const int64_t end = seam.lo > box[axis].hi ? seam.lo : seam.lo - seam.lo % unit;
      const Interval stretch{round_up(start, unit), end - 1};
      if (major_share * length(stretch) >= length(box[axis])) stretches.push_back(stretch);
      start = std::max(start, seam.hi + 1);
    }
    return stretches;
  }

  void cut(Box box, size_t axis) {
    if (axis == box.size() || volume(box) <= smallest_cut || regions_.size() >= budget_) {
      add(std::move(box));
      return;
    }
    const Interval all = box[axis];
    std::vector<Interval> stretches = decided_stretches(box, axis);
    if (stretches.empty()) stretches = {all};
    int64_t done = all.lo;
    auto border_until = [&](int64_t end) {
      box[axis] = {done, end - 1};
      if (end <= done) return;
      // A thick border is worth cutting along the other axes too.
      if (major_share * length(box[axis]) >= length(all)) {
        cut(box, axis + 1);
      } else {
        add(box);
      }
    };
    for (const Interval stretch : stretches) {
      border_until(stretch.lo);
      box[axis] = stretch;
      cut(box, axis + 1);
      done = stretch.hi + 1;
    }
    border_until(all.hi + 1);
  }

  void add(Box box) {
    const bool general =
        regions_.size() > 2 * budget_ ||
        volume(box) < std::min(volume(kernel_.box) / own_routine_share, own_routine_points);
    regions_.push_back({std::move(box), general});
  }

  const Kernel& kernel_;
  std::vector<Affine> tests_;
  Extents units_;
  size_t budget_;
  std::vector<Region> regions_;
};

}  // namespace

std::vector<Region> cut_regions(const Kernel& kernel, int element_bytes) {
  return Cutter(kernel, element_bytes).run();
}

}  // namespace weft::cpu
