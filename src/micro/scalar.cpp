#include "micro/scalar.hpp"

#include <bit>
#include <cmath>
#include <limits>
#include <type_traits>

#include "base/division.hpp"
#include "base/error.hpp"
#include "math/half.hpp"
#include "math/lane.hpp"
#include "math/scalar.hpp"

namespace weft::micro {
namespace {

using math::Word;

template <typename Number>
Number from_bits(uint64_t bits) {
  return std::bit_cast<Number>(static_cast<Word<Number>>(bits));
}

template <typename Number>
uint64_t to_bits(Number number) {
  return std::bit_cast<Word<Number>>(number);
}

template <typename Integer, typename Number>
Integer to_integer(Number number) {
  if constexpr (std::is_floating_point_v<Number>) {
    // The result is unspecified here, but the cast would be undefined.
    constexpr Integer lowest = std::numeric_limits<Integer>::min();
    if (!(std::fabs(number) < -static_cast<Number>(lowest))) return lowest;
  }
  return static_cast<Integer>(number);
}

template <typename Number>
uint64_t convert(Type to, Number number) {
  switch (to) {
    case Type::i32: return to_bits(to_integer<int32_t>(number));
    case Type::i64: return to_bits(to_integer<int64_t>(number));
    case Type::f32: return to_bits(static_cast<float>(number));
    default: return to_bits(static_cast<double>(number));
  }
}

template <typename Integer>
Word<Integer> compute_integer(Code code, Integer a, Integer b) {
  using Unsigned = Word<Integer>;
  const auto x = static_cast<Unsigned>(a);
  const auto y = static_cast<Unsigned>(b);
  const Unsigned count = y % std::numeric_limits<Unsigned>::digits;
  switch (code) {
    case Code::add: return x + y;
    case Code::subtract: return x - y;
    case Code::multiply: return x * y;
    case Code::negate: return 0 - x;
    case Code::abs: return a < 0 ? 0 - x : x;
    case Code::minimum: return a < b ? x : y;
    case Code::maximum: return a > b ? x : y;
    case Code::floor_divide:
      return b == 0 || b == -1 ? x * y : static_cast<Unsigned>(floor_div(a, b));
    case Code::remainder: return b == 0 ? 0 : static_cast<Unsigned>(floor_mod(a, b));
    case Code::shift_left: return x << count;
    case Code::shift_right: return static_cast<Unsigned>(a >> count);
    case Code::shift_right_logical: return x >> count;
    default: internal_error("a micro-operation on integers is one that they have");
  }
}

template <typename Real>
Real compute_float(const Op& op, Real a, Real b, Real c) {
  switch (op.code) {
    case Code::add: return a + b;
    case Code::subtract: return a - b;
    case Code::multiply: return a * b;
    case Code::negate: return -a;
    case Code::abs: return std::fabs(a);
    case Code::minimum: return math::minimum(a, b);
    case Code::maximum: return math::maximum(a, b);
    case Code::floor_divide: return math::floor_divide(a, b);
    case Code::remainder: return math::remainder(a, b);
    case Code::divide: return a / b;
    case Code::sqrt: return std::sqrt(a);
    case Code::fma: return std::fma(a, b, c);
    case Code::lesser: return a < b ? a : b;
    case Code::greater: return a > b ? a : b;
    case Code::floor: return std::floor(a);
    case Code::ceil: return std::ceil(a);
    case Code::round: return std::rint(a);
    case Code::trunc: return std::trunc(a);
    case Code::round_f16: return math::from_f16(math::to_f16(a));
    case Code::round_bf16: return math::from_bf16(math::to_bf16(a));
    case Code::function: return math::apply(static_cast<Function>(op.detail), a, b);
    default: internal_error("a micro-operation on floats is one that they have");
  }
}

template <typename Number>
uint64_t apply_to(const Op& op, uint64_t a_bits, uint64_t b_bits, uint64_t c_bits) {
  const auto a = from_bits<Number>(a_bits);
  const auto b = from_bits<Number>(b_bits);
  switch (op.code) {
    case Code::equal: return a == b ? 1 : 0;
    case Code::not_equal: return a != b ? 1 : 0;
    case Code::less: return a < b ? 1 : 0;
    case Code::less_equal: return a <= b ? 1 : 0;
    case Code::convert: return convert(op.type, a);
    default: break;
  }
  if constexpr (std::is_integral_v<Number>) {
    return compute_integer(op.code, a, b);
  } else {
    return to_bits(compute_float(op, a, b, from_bits<Number>(c_bits)));
  }
}

uint64_t all_bits(Type type) {
  if (type == Type::mask) return 1;
  return is_wide(type) ? UINT64_MAX : UINT32_MAX;
}

}  // namespace

uint64_t apply(const Op& op, Type operand_type, uint64_t a, uint64_t b, uint64_t c) {
  switch (op.code) {
    case Code::constant: return static_cast<uint64_t>(op.immediate) & all_bits(op.type);
    case Code::bit_and: return a & b;
    case Code::bit_or: return a | b;
    case Code::bit_xor: return a ^ b;
    case Code::bit_not: return a ^ all_bits(op.type);
    case Code::select: return a != 0 ? b : c;
    case Code::bitcast: return a;
    default: break;
  }
  switch (operand_type) {
    case Type::i64: return apply_to<int64_t>(op, a, b, c);
    case Type::f32: return apply_to<float>(op, a, b, c);
    case Type::f64: return apply_to<double>(op, a, b, c);
    default: return apply_to<int32_t>(op, a, b, c);
  }
}

}  // namespace weft::micro
