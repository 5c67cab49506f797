#pragma once
#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "base/division.hpp"
#include "base/dtype.hpp"
#include "base/size.hpp"

namespace weft::tape {

// A contraction iterates over the axes of both operands.
constexpr int max_axes = 2 * max_rank;

// An inclusive interval for each axis. It is empty if any of them is.
using Box = std::vector<Interval>;

// An index as a function of a point: offset + the sum of steps[axis] * point[axis].
struct Affine {
  int64_t offset = 0;
  std::array<int64_t, max_axes> steps{};

  static Affine of_axis(size_t axis, int64_t step = 1, int64_t offset = 0) {
    Affine result{offset};
    result.steps[axis] = step;
    return result;
  }

  bool is_constant() const { return steps == std::array<int64_t, max_axes>{}; }
  // The one axis that it depends on, or -1.
  int only_axis() const;
  void add(const Affine& other, int64_t factor);
  // With each axis replaced by `inner[axis]`.
  Affine through(std::span<const Affine> inner) const;
  Interval range(std::span<const Interval> box) const;
  uint64_t hash() const;

  friend bool operator==(const Affine&, const Affine&) = default;
};

// One index for each axis of an array.
using IndexMap = std::vector<Affine>;

IndexMap identity_map(const Extents& extents);  // an axis of one element is the constant 0
IndexMap compose(const IndexMap& outer, const IndexMap& inner);
bool depends_on(const IndexMap& index, size_t axis);

constexpr int64_t ceil_div(int64_t a, int64_t b) { return -floor_div(-a, b); }
constexpr int64_t round_up(int64_t a, int64_t unit) { return ceil_div(a, unit) * unit; }

constexpr int64_t length(Interval interval) { return interval.hi - interval.lo + 1; }
constexpr Interval hull(Interval a, Interval b) {
  return {a.lo < b.lo ? a.lo : b.lo, a.hi > b.hi ? a.hi : b.hi};
}
constexpr Interval intersect(Interval a, Interval b) {
  return {a.lo > b.lo ? a.lo : b.lo, a.hi < b.hi ? a.hi : b.hi};
}

Box whole_box(const Extents& extents);
double volume(std::span<const Interval> box);
double volume(const Extents& extents);
Extents dense_strides(const Extents& extents);

// Shrinks `box` to the hull of its points where `index` lies in `allowed`; false if there are none.
bool restrict_box(Box& box, const Affine& index, Interval allowed);

}  // namespace weft::tape
