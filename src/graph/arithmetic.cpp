#include "graph/arithmetic.hpp"

#include <algorithm>
#include <cmath>
#include <cstdlib>

#include "base/division.hpp"
#include "graph/draft.hpp"
#include "math/scalar.hpp"

namespace weft {
namespace {

using Kind = Value::Kind;
using O = Operation;

// (high + low) * 2^exponent, with high in [0.5, 1): some 100 bits, and no overflow.
struct Wide {
  double high;
  double low;
  int exponent;
};

Wide normalised(double high, double low, int exponent) {
  const double sum = high + low;
  int scale = 0;
  const double fraction = std::frexp(sum, &scale);
  return {fraction, std::ldexp(low - (sum - high), -scale), exponent + scale};
}

Wide times(Wide a, Wide b) {
  const double high = a.high * b.high;
  const double low = std::fma(a.high, b.high, -high) + (a.high * b.low + a.low * b.high);
  return normalised(high, low, a.exponent + b.exponent);
}

// Rounds as Python does, so that `10 ** -3` is 0.001. The array function is allowed 2 ULP.
double whole_power(double base, int exponent) {
  Wide result = normalised(1, 0, 0);
  Wide square = normalised(base, 0, 0);
  for (int left = std::abs(exponent); left != 0; left >>= 1) {
    if ((left & 1) != 0) result = times(result, square);
    square = times(square, square);
  }
  if (exponent < 0) {
    const double high = 1 / result.high;
    const double missed = std::fma(-high, result.high, 1) - high * result.low;
    result = normalised(high, high * missed, -result.exponent);
  }
  return std::ldexp(result.high, result.exponent);
}

double real_power(double a, double b) {
  constexpr double largest_whole_exponent = 1 << 16;
  if (std::isfinite(a) && std::isfinite(b)) {
    if (a == 0 && b < 0) refuse("the divisor is zero");
    if (a < 0 && b != std::floor(b)) refuse("a negative number has no real fractional power");
    if (a != 0 && b == std::floor(b) && std::abs(b) <= largest_whole_exponent) {
      return whole_power(a, static_cast<int>(b));
    }
  }
  return math::apply(Function::pow, a, b);
}

Size integer_power(Size base, int64_t exponent) {
  Size result = 1;
  for (; exponent != 0; exponent >>= 1) {
    if ((exponent & 1) != 0) result = result * base;
    if (exponent > 1) base = base * base;
  }
  return result;
}

template <typename Number>
std::optional<bool> compare(O operation, Number a, Number b) {
  switch (operation) {
    case O::equal: return a == b;
    case O::not_equal: return a != b;
    case O::less: return a < b;
    case O::less_equal: return a <= b;
    case O::greater: return a > b;
    case O::greater_equal: return a >= b;
    default: return std::nullopt;
  }
}

Size fold_integers(O operation, int64_t a, int64_t b) {
  if ((operation == O::shift_left || operation == O::shift_right) && b < 0) {
    refuse("the shift count is negative");
  }
  switch (operation) {
    case O::negate: return 0 - Size(a);
    case O::invert: return ~a;
    case O::abs: return a < 0 ? 0 - Size(a) : a;
    case O::sign: return (a > 0) - (a < 0);
    case O::add: return Size(a) + b;
    case O::subtract: return Size(a) - b;
    case O::multiply: return Size(a) * b;
    case O::floor_divide: return floor_divide(Size(a), b);
    case O::remainder: return floor_mod(a, b);
    case O::pow: return integer_power(a, b);
    case O::minimum: return std::min(a, b);
    case O::maximum: return std::max(a, b);
    case O::bit_and: return a & b;
    case O::bit_or: return a | b;
    case O::bit_xor: return a ^ b;
    case O::shift_left: return a == 0 || b == 0 ? a : integer_power(2, b - 1) * a * 2;
    case O::shift_right: return a >> std::min<int64_t>(b, 63);
    default: return a;  // floor, ceil, round and trunc
  }
}

double fold_reals(O operation, double a, double b) {
  switch (operation) {
    case O::negate: return -a;
    case O::abs: return std::abs(a);
    case O::sign: return std::isnan(a) ? a : (a > 0) - (a < 0);
    case O::sqrt: return std::sqrt(a);
    case O::rsqrt: return 1 / std::sqrt(a);
    case O::floor: return std::floor(a);
    case O::ceil: return std::ceil(a);
    case O::round: return std::nearbyint(a);
    case O::trunc: return std::trunc(a);
    case O::add: return a + b;
    case O::subtract: return a - b;
    case O::multiply: return a * b;
    case O::divide: return a / b;
    case O::floor_divide: return math::floor_divide(a, b);
    case O::remainder: return math::remainder(a, b);
    case O::pow: return real_power(a, b);
    case O::minimum: return math::minimum(a, b);
    case O::maximum: return math::maximum(a, b);
    default: break;
  }
  const Op op = info_of(operation).primitive;
  ensure(is_rounded_math(op), "every operation on reals folds");
  return math::apply(function_of(op), a, b);
}

Value fold_real_call(O operation, double a, double b) {
  if (const auto truth = compare(operation, a, b)) return Value::boolean(*truth);
  if (operation == O::isnan) return Value::boolean(std::isnan(a));
  if (operation == O::isinf) return Value::boolean(std::isinf(a));
  const double result = fold_reals(operation, a, b);
  const bool at_pole = a == 0 || (operation == O::log1p && a == -1);
  if (std::isinf(result) && std::isfinite(a) && std::isfinite(b) && !at_pole) {
    refuse("the result overflows f64");
  }
  return Value::real(result);
}

}  // namespace

Kind working_kind(O operation, std::span<const Value> literals) {
  Kind kind = Kind::boolean;
  for (const Value& literal : literals) kind = std::max(kind, literal.kind());
  const Domain domain = info_of(operation).domain;
  if (kind == Kind::real && (domain == Domain::bits || domain == Domain::integers)) {
    refuse("that needs integers, not floats");
  }
  if (domain == Domain::bits) return kind;
  if (operation == O::pow && kind != Kind::real) {
    const Size& exponent = literals[1].as_size();
    const bool negative = exponent.constant() ? exponent.offset() < 0  //
                                              : (0 - exponent).never_negative();
    return negative ? Kind::real : Kind::integer;
  }
  const bool on_reals = domain == Domain::floats || operation == O::isnan || operation == O::isinf;
  return std::max(kind, on_reals ? Kind::real : Kind::integer);
}

Value fold(O operation, std::span<const Value> known) {
  if (operation == O::clip) {
    const std::array upper = {fold(O::maximum, known.first(2)), known[2]};
    return fold(O::minimum, upper);
  }
  const Value& a = known.front();
  const Value& b = known.back();
  if ((operation == O::divide || operation == O::floor_divide || operation == O::remainder) &&
      b.as_real() == 0) {
    refuse("the divisor is zero");
  }
  const Kind kind = working_kind(operation, known);
  if (kind == Kind::real) return fold_real_call(operation, a.as_real(), b.as_real());
  const int64_t left = a.as_size().offset();
  const int64_t right = b.as_size().offset();
  if (const auto truth = compare(operation, left, right)) return Value::boolean(*truth);
  const Size result = fold_integers(operation, left, right);
  return kind == Kind::boolean ? Value::boolean((result.offset() & 1) != 0)
                               : Value::integer(result);
}

void check_fit(int64_t value, DType dtype) {
  const Interval range = full_range(dtype);
  if (range.contains(value)) return;
  refuse("the literal ", value, " does not fit ", name_of(dtype), ", which holds ", range.lo,
         " to ", range.hi);
}

}  // namespace weft
