#include "analysis/bounds.hpp"

#include <bit>

#include "base/division.hpp"
#include "base/error.hpp"

namespace weft::analysis {
namespace {

int bit_length(Wide value) {
  const Wide size = value < 0 ? -value : value;
  const auto high = static_cast<uint64_t>(size >> 64);
  return static_cast<int>(high != 0 ? 64 + std::bit_width(high)
                                    : std::bit_width(static_cast<uint64_t>(size)));
}

Wide product(Wide a, Wide b) {
  if (a == 0 || b == 0) return 0;
  if (bit_length(a) + bit_length(b) > 120) return (a < 0) == (b < 0) ? unbounded : -unbounded;
  return std::clamp(a * b, -unbounded, unbounded);
}

// For a function that is monotonic in each argument while the other is held.
template <typename Function>
Bounds corners(Bounds a, Bounds b, Function function) {
  const auto [lo, hi] = std::minmax(
      {function(a.lo, b.lo), function(a.lo, b.hi), function(a.hi, b.lo), function(a.hi, b.hi)});
  return {lo, hi};
}

// Joins `function` over the negative and the positive divisors, and 0 for a divisor of 0.
template <typename Function>
Bounds over_divisors(Bounds divisors, Function function) {
  std::optional<Bounds> result;
  if (divisors.contains(zero)) result = zero;
  if (divisors.lo < 0) result = hull(result, function(overlap(divisors, {divisors.lo, -1})));
  if (divisors.hi > 0) result = hull(result, function(overlap(divisors, {1, divisors.hi})));
  return *result;
}

Bounds remainder_by_positive(Bounds a, Bounds b) {
  const Bounds times = corners(a, b, floor_div<Wide>);
  const Bounds any{0, a.lo >= 0 ? std::min(a.hi, b.hi - 1) : b.hi - 1};
  return times.is_point() ? meet(any, a - times * b) : any;
}

Bounds remainder(Bounds a, Bounds divisors) {
  return over_divisors(divisors, [a](Bounds b) {
    return b.lo > 0 ? remainder_by_positive(a, b) : -remainder_by_positive(-a, -b);
  });
}

Bounds inverse(Bounds a) { return {~a.hi, ~a.lo}; }

// Clearing bits lowers a value, unless it clears the sign.
Bounds both_bits(Bounds a, Bounds b) {
  if (a.is_point() && b.is_point()) return {a.lo & b.lo, a.lo & b.lo};
  if (a.lo >= 0 && b.lo >= 0) return {0, std::min(a.hi, b.hi)};
  if (a.lo >= 0 || b.lo >= 0) return {0, a.lo >= 0 ? a.hi : b.hi};
  return {~ones_covering(~std::min(a.lo, b.lo)),
          a.hi < 0 && b.hi < 0 ? std::min(a.hi, b.hi) : std::max(a.hi, b.hi)};
}

Bounds different_bits(Bounds a, Bounds b) {
  if (a.is_point() && b.is_point()) return {a.lo ^ b.lo, a.lo ^ b.lo};
  const Wide ones = ones_covering(std::max({a.hi, b.hi, ~a.lo, ~b.lo}));
  return {a.lo >= 0 && b.lo >= 0 ? 0 : ~ones, ones};
}

// A count of `bits` or more loses every bit, as a product with 2^bits does when it wraps.
Bounds shifted_left(Bounds a, Bounds count, int bits) {
  if (count.hi < 0) return zero;
  const Bounds factors{Wide{1} << std::clamp<Wide>(count.lo, 0, bits),
                       Wide{1} << std::min<Wide>(count.hi, bits)};
  return count.lo < 0 ? hull(a * factors, zero) : a * factors;
}

// A negative count acts as one that is too large.
Bounds shifted_right(Bounds a, Bounds count, int bits) {
  const Bounds held{count.hi < 0 ? bits : std::clamp<Wide>(count.lo, 0, bits),
                    count.lo < 0 ? bits : std::min<Wide>(count.hi, bits)};
  return corners(a, held, [](Wide value, Wide by) { return value >> by; });
}

Bounds truth(bool always, bool never) { return {always ? 1 : 0, never ? 0 : 1}; }

Bounds equality(Bounds a, Bounds b) {
  return truth(a.is_point() && a == b, overlap(a, b).is_empty());
}

Wide raised(Wide base, Wide count) {
  if (base <= 1) return count == 0 ? 1 : base;
  Wide result = 1;
  for (; count > 0 && result < unbounded; --count) result = product(result, base);
  return result;
}

}  // namespace

Bounds operator+(Bounds a, Bounds b) {
  return {std::min(a.lo, b.lo) <= -unbounded ? -unbounded : a.lo + b.lo,
          std::max(a.hi, b.hi) >= unbounded ? unbounded : a.hi + b.hi};
}

Bounds operator*(Bounds a, Bounds b) { return corners(a, b, product); }

Bounds magnitude(Bounds a) { return {std::max({a.lo, -a.hi, Wide{0}}), std::max(a.hi, -a.lo)}; }

Bounds quotient(Bounds a, Bounds divisors) {
  return over_divisors(divisors, [a](Bounds b) { return corners(a, b, floor_div<Wide>); });
}

Bounds power(Bounds factor, Bounds count) {
  const Bounds sizes = corners(magnitude(factor), count, raised);
  return factor.lo >= 0 ? sizes : hull(sizes, -sizes);
}

Bounds apply(Op op, DType dtype, Bounds a, Bounds b) {
  const int bits = 8 * byte_size(dtype);
  switch (op) {
    case Op::cast: return dtype == DType::boolean ? Bounds{1, 1} - equality(a, zero) : a;
    case Op::negate: return -a;
    case Op::invert: {
      const Interval all = full_range(dtype);
      return all.lo == 0 ? Bounds{all.hi, all.hi} - a : inverse(a);
    }
    case Op::abs: return magnitude(a);
    case Op::sign: return {std::clamp<Wide>(a.lo, -1, 1), std::clamp<Wide>(a.hi, -1, 1)};
    case Op::add: return a + b;
    case Op::subtract: return a - b;
    case Op::multiply: return a * b;
    case Op::floor_divide: return quotient(a, b);
    case Op::remainder: return remainder(a, b);
    case Op::minimum: return {std::min(a.lo, b.lo), std::min(a.hi, b.hi)};
    case Op::maximum: return {std::max(a.lo, b.lo), std::max(a.hi, b.hi)};
    case Op::bit_and: return both_bits(a, b);
    case Op::bit_or: return inverse(both_bits(inverse(a), inverse(b)));
    case Op::bit_xor: return different_bits(a, b);
    case Op::shift_left: return shifted_left(a, b, bits);
    case Op::shift_right: return shifted_right(a, b, bits);
    case Op::equal: return equality(a, b);
    case Op::not_equal: return Bounds{1, 1} - equality(a, b);
    case Op::less: return truth(a.hi < b.lo, a.lo >= b.hi);
    case Op::less_equal: return truth(a.hi <= b.lo, a.lo > b.hi);
    default: internal_error("the builder makes no other map of integers");
  }
}

Interval wrapped(Bounds values, DType dtype) {
  const Interval all = full_range(dtype);
  if (!values.is_finite()) return all;
  const int bits = dtype == DType::boolean ? 1 : 8 * byte_size(dtype);
  const Wide turns = (values.lo - all.lo) >> bits;
  if (turns != (values.hi - all.lo) >> bits) return all;
  const Wide shift = turns * (Wide{1} << bits);
  return {static_cast<int64_t>(values.lo - shift), static_cast<int64_t>(values.hi - shift)};
}

Interval saturated(Bounds values, DType dtype) {
  const Bounds all = full_range(dtype);
  return {static_cast<int64_t>(std::clamp(values.lo, all.lo, all.hi)),
          static_cast<int64_t>(std::clamp(values.hi, all.lo, all.hi))};
}

Wide ones_covering(Wide value) { return value <= 0 ? 0 : (Wide{1} << bit_length(value)) - 1; }

}  // namespace weft::analysis
