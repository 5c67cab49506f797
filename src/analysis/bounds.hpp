#pragma once
#include <algorithm>
#include <optional>

#include "base/dtype.hpp"
#include "graph/op.hpp"

// Interval arithmetic on integers that do not wrap.
namespace weft::analysis {

using Wide = __int128;

// Products stop here, far from both i64 and the ends of Wide. An upper end that reaches it is
// infinite, as is a lower end that reaches its negative, and no sum brings such an end back.
constexpr Wide unbounded = Wide{1} << 100;

struct Bounds {
  Wide lo = 0;
  Wide hi = 0;

  constexpr Bounds() = default;
  constexpr Bounds(Wide lo, Wide hi) : lo(lo), hi(hi) {}
  constexpr Bounds(Interval range) : lo(range.lo), hi(range.hi) {}  // NOLINT(*-explicit-*)

  bool is_point() const { return lo == hi; }
  bool is_empty() const { return lo > hi; }
  bool contains(Bounds other) const { return lo <= other.lo && other.hi <= hi; }
  bool fits(DType dtype) const { return Bounds(full_range(dtype)).contains(*this); }
  bool is_finite() const { return lo > -unbounded && hi < unbounded; }
  friend bool operator==(Bounds, Bounds) = default;
};

constexpr Bounds zero{0, 0};

inline Bounds hull(Bounds a, Bounds b) { return {std::min(a.lo, b.lo), std::max(a.hi, b.hi)}; }
inline Bounds hull(std::optional<Bounds> a, Bounds b) { return a ? hull(*a, b) : b; }
inline Bounds overlap(Bounds a, Bounds b) { return {std::max(a.lo, b.lo), std::min(a.hi, b.hi)}; }

// Joins two true statements. They can be at odds only about a value that never exists.
inline Bounds meet(Bounds a, Bounds b) { return overlap(a, b).is_empty() ? a : overlap(a, b); }

inline Bounds operator-(Bounds a) { return {-a.hi, -a.lo}; }
Bounds operator+(Bounds a, Bounds b);
inline Bounds operator-(Bounds a, Bounds b) { return a + -b; }
Bounds operator*(Bounds a, Bounds b);
Bounds magnitude(Bounds a);
Bounds quotient(Bounds a, Bounds b);  // rounded down, and 0 where b is

// Of a product of `count` factors.
Bounds power(Bounds factor, Bounds count);

// The result of a map on integers or booleans of this dtype, before it wraps. Not for `where`.
Bounds apply(Op op, DType dtype, Bounds a, Bounds b);

// What becomes of these values when they wrap into a dtype, or when they stop at its ends.
Interval wrapped(Bounds values, DType dtype);
Interval saturated(Bounds values, DType dtype);

// The least 2^k - 1 that is at least `value`, or 0.
Wide ones_covering(Wide value);

}  // namespace weft::analysis
